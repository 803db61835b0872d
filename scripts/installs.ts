// Installs mlirplay in each way that the manual gives, away from the checkout, and uses it.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { capture, exe, root, run } from "./shell.ts";

const inFolder = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();

/** Makes a repository of the working tree, so that what is not committed yet is tested too. */
function snapshot(folder: string): void {
  for (const name of capture("git", ["ls-files", "--cached", "--others", "--exclude-standard"]).split("\n")) {
    if (existsSync(join(root, name))) cpSync(join(root, name), join(folder, name));
  }
  inFolder(folder, "git", "init", "--quiet");
  inFolder(folder, "git", "add", ".");
  inFolder(
    folder,
    "git",
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.com",
    "commit",
    "--quiet",
    "-m",
    "Snapshot",
  );
}

async function checkServes(command: string, cwd: string): Promise<void> {
  const server = spawn(command, ["serve", "--addr", "127.0.0.1:0"], { cwd });
  try {
    const [said] = await once(server.stdout, "data");
    const url = /http\S+/.exec(String(said))?.[0];
    const text = async (path: string) => (await fetch(new URL(path, url))).text();
    const script = await text(/<script[^>]* src="([^"]+)"/.exec(await text(""))?.[1] ?? "");
    const engine = await fetch(new URL(`assets/${/engine-[\w-]+\.wasm/.exec(script)?.[0]}`, url));
    assert(WebAssembly.validate(await engine.arrayBuffer()), "the page's engine is not served");
  } finally {
    server.kill();
  }
}

async function checkPackage(folder: string, source: string): Promise<void> {
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), "{}");
  inFolder(folder, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", source);
  await checkServes(join(folder, "node_modules", ".bin", "mlirplay"), folder);
}

function checkGoInstall(folder: string): void {
  run("go", ["install", "-trimpath", "./cmd/mlirplay"], { GOBIN: folder, CGO_ENABLED: "0" });
  const command = join(folder, `mlirplay${exe}`);
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  assert(inFolder(folder, command, "--version").startsWith(`mlirplay ${version},`));
  const { status, stderr } = spawnSync(command, ["serve"], { encoding: "utf8", timeout: 60_000 });
  assert.equal(status, 1);
  assert.match(stderr, /npm run build/);
}

export async function checkInstalls(): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), "mlirplay-"));
  try {
    const repository = join(scratch, "repository");
    snapshot(repository);
    await checkPackage(join(scratch, "from-git"), `git+${pathToFileURL(repository)}`);
    const tarball = inFolder(repository, "npm", "pack", "--silent").split("\n").at(-1) ?? "";
    await checkPackage(join(scratch, "from-tarball"), join(repository, tarball));
    checkGoInstall(join(scratch, "from-go"));
    for (const target of [
      { GOOS: "darwin", GOARCH: "arm64" },
      { GOOS: "windows", GOARCH: "amd64" },
    ]) {
      // Unoptimised code compiles much sooner, and shows as well that it can.
      run("go", ["build", "-gcflags=all=-N -l", "-o", devNull, "./cmd/mlirplay"], {
        ...target,
        CGO_ENABLED: "0",
      });
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
