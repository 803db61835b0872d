// The outside tools that the tests use. Each function returns a tool's path,
// after installing it if it can.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { exe, find, run, toolsDir } from "./shell.ts";

const golangciVersion = "2.12.2";

/** Tries each way of installing in turn, until the tool can be found. */
function obtain(locate: () => string | undefined, ...installers: (() => void)[]): string | undefined {
  for (const install of installers) {
    if (locate()) break;
    try {
      install();
    } catch (error) {
      console.warn(`Could not install: ${(error as Error).message}`);
    }
  }
  return locate();
}

function existing(path: string): string | undefined {
  return existsSync(path) ? path : undefined;
}

function aptInstall(name: string): void {
  if (process.getuid?.() === 0 && find("apt-get")) run("apt-get", ["install", "-y", "-q", name]);
}

function condaInstall(prefix: string, ...what: string[]): void {
  if (find("micromamba"))
    run("micromamba", ["create", "-q", "-y", "-p", prefix, "-c", "conda-forge", ...what]);
}

export function golangciLint(): string | undefined {
  const prefix = join(toolsDir, "conda");
  const module = `github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v${golangciVersion}`;
  return obtain(
    () =>
      existing(join(prefix, "bin", `golangci-lint${exe}`)) ?? existing(join(toolsDir, `golangci-lint${exe}`)),
    // A ready build takes seconds, where compiling takes minutes.
    () => condaInstall(prefix, `golangci-lint=${golangciVersion}`),
    () => run("go", ["install", module], { GOBIN: toolsDir }),
  );
}

export function mlirOpt(version: number): string | undefined {
  return obtain(
    () => find(`mlir-opt-${version}`),
    () => aptInstall(`mlir-${version}-tools`),
  );
}

export function spirvVal(): string | undefined {
  return obtain(
    () => find("spirv-val"),
    () => aptInstall("spirv-tools"),
  );
}

/** Its folder's parent also holds libdevice. */
export function ptxas(): string | undefined {
  const prefix = join(toolsDir, "cuda");
  return obtain(
    () => find("ptxas") ?? existing(join(prefix, "bin", "ptxas")),
    () => condaInstall(prefix, "cuda-nvcc-tools"),
  );
}

/** The folder that lists Vulkan's drivers. Mesa has one that needs no GPU. */
export function vulkanDrivers(): string | undefined {
  return obtain(
    () => existing("/usr/share/vulkan/icd.d"),
    () => aptInstall("mesa-vulkan-drivers"),
  );
}

export function installedBrowser(): string | undefined {
  return (
    process.env.CHROMIUM ??
    find("chromium", "chromium-browser", "google-chrome") ??
    existing(chromium.executablePath())
  );
}

export function browser(): string | undefined {
  return obtain(
    installedBrowser,
    () => aptInstall("chromium"),
    () => run("playwright", ["install", "chromium"]),
  );
}
