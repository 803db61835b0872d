// Builds the static site, and the command with that site inside it.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { promisify } from "node:util";
import * as zlib from "node:zlib";
import { build as vite } from "vite";
import { joinDataSegments } from "./segments.ts";
import { exe, root, run, wasmTarget } from "./shell.ts";

export const siteDir = join(root, "dist", "site");
export const command = join(root, "dist", `mlirplay${exe}`);

/** Package server embeds this folder, which holds the site's files compressed. */
export const packedDir = join(root, "server", "site");

const generatedDir = join(root, "web", "generated");
const goBuild = ["build", "-trimpath", "-ldflags=-s -w"];

/** Packages that are wide rather than hot, where inlining adds much to the download and little to the speed. */
const withoutInlining = [
  ...[
    "core/dialect/...",
    "core/iface",
    "core/slot",
    "export/...",
    "jit/...",
    "passes/...",
    "triage/...",
    "wasm",
  ].map((ours) => `mlirplay/${ours}`),
  ...["compress/flate", "fmt", "net/...", "os", "regexp/...", "time"],
];

const gzip = (data: Buffer) => promisify(zlib.gzip)(data, { level: 9 });

const brotli = (data: Buffer, quality: number) =>
  promisify(zlib.brotliCompress)(data, {
    params: { [zlib.constants.BROTLI_PARAM_QUALITY]: quality, [zlib.constants.BROTLI_PARAM_LGWIN]: 24 },
  });

/** Lists the files below a folder, by their paths within it. */
export function filesIn(dir: string): string[] {
  return readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(dir, join(entry.parentPath, entry.name)));
}

async function buildEngine(): Promise<void> {
  mkdirSync(generatedDir, { recursive: true });
  const linked = join(generatedDir, "linked.wasm");
  const noInlining = withoutInlining.map((pattern) => `-gcflags=${pattern}=-l`);
  run("go", [...goBuild, "-tags=page", ...noInlining, "-o", linked, "./wasm"], wasmTarget);
  const module = joinDataSegments(readFileSync(linked));
  writeFileSync(join(generatedDir, "engine.wasm"), module);
  // The page unpacks this copy itself where the host does not compress. It is
  // not named .gz, which some hosts would take for a transfer encoding.
  writeFileSync(join(generatedDir, "engine.bin"), await gzip(module));
}

async function packFile(name: string, quality: number): Promise<void> {
  const data = readFileSync(join(siteDir, name));
  const packed = join(packedDir, name);
  mkdirSync(dirname(packed), { recursive: true });
  const [gz, br] = await Promise.all([gzip(data), name.endsWith(".bin") ? undefined : brotli(data, quality)]);
  writeFileSync(`${packed}.gz`, gz);
  if (br) writeFileSync(`${packed}.br`, br);
}

/** Writes dist/site and dist/mlirplay. A quick build compresses less, which saves most of the time. */
export async function buildProduct({ quick }: { quick: boolean }): Promise<void> {
  console.log("Building the engine and the page");
  await buildEngine();
  await vite({ configFile: join(root, "web", "vite.config.ts"), logLevel: "warn" });
  console.log("Building the command");
  rmSync(packedDir, { recursive: true, force: true });
  await Promise.all(filesIn(siteDir).map((name) => packFile(name, quick ? 4 : 11)));
  run("go", [...goBuild, "-tags=site", "-o", command, "./cmd/mlirplay"], { CGO_ENABLED: "0" });
}
