// Finding and starting other programs.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

export const root = resolve(import.meta.dirname, "..");

/** Where tools that the scripts install are kept. */
export const toolsDir = join(root, ".tools");

export const exe = process.platform === "win32" ? ".exe" : "";

export const wasmTarget = { GOOS: "js", GOARCH: "wasm" };

/** Runs a program in the project's root, and throws if it fails. */
export function run(program: string, args: string[], env: NodeJS.ProcessEnv = {}): void {
  const { status, error } = spawnSync(program, args, {
    cwd: root,
    stdio: "inherit",
    env: { ...process.env, ...env },
  });
  if (status !== 0) {
    throw new Error(`${[program, ...args].join(" ")}: ${error?.message ?? `exit code ${status}`}`);
  }
}

/** Returns what a program prints. */
export function capture(program: string, args: string[]): string {
  return execFileSync(program, args, { cwd: root, encoding: "utf8" }).trim();
}

/** Returns the path of the first of these programs that is installed. */
export function find(...names: string[]): string | undefined {
  const dirs = [toolsDir, ...(process.env.PATH ?? "").split(delimiter)];
  return names.flatMap((name) => dirs.map((dir) => join(dir, name + exe))).find(existsSync);
}

/** Returns a file of the installed Go's support for WebAssembly. */
export function goWasmFile(name: string): string {
  if (!find("go")) throw new Error("mlirplay needs Go 1.26 or later: see https://go.dev/dl");
  return join(capture("go", ["env", "GOROOT"]), "lib", "wasm", name);
}
