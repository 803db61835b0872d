// npm test [-- SUITE...]
import { delimiter, dirname } from "node:path";
import { checkInstalls } from "./installs.ts";
import { buildProduct } from "./product.ts";
import { capture, find, goWasmFile, run, wasmTarget } from "./shell.ts";
import { browser, golangciLint, mlirOpt, ptxas, spirvVal, vulkanDrivers } from "./tools.ts";

class Missing extends Error {}

function need(name: string, path: string | undefined): string {
  if (!path) throw new Missing(`${name} is not installed`);
  return path;
}

const suites: Record<string, () => void | Promise<void>> = {
  gofmt() {
    const untidy = capture("gofmt", ["-l", "."]);
    if (untidy) throw new Error(`run gofmt on:\n${untidy}`);
  },
  vet() {
    run("go", ["vet", "-tags=oracle", "./..."]);
    run("go", ["vet", "./..."], wasmTarget);
  },
  "golangci-lint"() {
    const lint = need("golangci-lint", golangciLint());
    run(lint, ["run", "./..."]);
    run(lint, ["run", "./wasm"], wasmTarget);
  },
  biome: () => run("biome", ["ci", "--error-on-warnings"]),
  tsc: () => run("tsc", []),
  go: () => run("go", ["test", "./..."]),
  "go-wasm"() {
    // Searches for faults in passes are slow here, and find nothing that they do not find natively.
    const skip = "-skip=TestRandomPipelines|TestLoopPassesKeepResults";
    run("go", ["test", `-exec="${goWasmFile("go_js_wasm_exec")}"`, skip, "./..."], wasmTarget);
  },
  oracle() {
    for (const version of [22, 19, 16]) need(`mlir-opt-${version}`, mlirOpt(version));
    need("spirv-val", spirvVal());
    need("a Vulkan driver", vulkanDrivers());
    const PATH = process.env.PATH + delimiter + dirname(need("ptxas", ptxas()));
    run("go", ["test", "-tags=oracle", "./..."], { PATH });
  },
  async install() {
    need("git", find("git"));
    await checkInstalls();
  },
  async page() {
    await buildProduct({ quick: !process.env.CI });
    need("Chromium", browser());
    run("playwright", ["test", "--config", "web/playwright.config.ts"]);
  },
};

type Outcome = "passed" | "failed" | "skipped";

async function attempt(name: string): Promise<{ outcome: Outcome; reason?: string }> {
  try {
    const suite = suites[name];
    if (!suite) throw new Error(`the suites are ${Object.keys(suites).join(", ")}`);
    await suite();
    return { outcome: "passed" };
  } catch (error) {
    const skipped = error instanceof Missing && !process.env.CI;
    return { outcome: skipped ? "skipped" : "failed", reason: (error as Error).message };
  }
}

const chosen = process.argv.slice(2);
const counts: Record<Outcome, number> = { passed: 0, failed: 0, skipped: 0 };
const summary: string[] = [];
for (const name of chosen.length > 0 ? chosen : Object.keys(suites)) {
  console.log(`\n== ${name}`);
  const start = performance.now();
  const { outcome, reason } = await attempt(name);
  const seconds = ((performance.now() - start) / 1000).toFixed(0).padStart(4);
  counts[outcome]++;
  summary.push(`${outcome.padEnd(8)}${name.padEnd(14)}${seconds} s  ${reason ?? ""}`.trimEnd());
}
console.log(`\n${summary.join("\n")}`);
console.log(`suites: ${counts.passed} passed, ${counts.failed} failed, ${counts.skipped} skipped`);
if (counts.failed > 0) process.exitCode = 1;
