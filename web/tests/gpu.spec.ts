import { readFileSync } from "node:fs";
import { test as base, expect } from "@playwright/test";
import { mlirplayServe } from "./hosts.ts";
import { Playground, test } from "./playground.ts";

const examples: [name: string, type: string, result: string][] = [
  ["GPU: adding vectors", "6xf32", "[1.500000e+00, 2.250000e+00, 1.300000e+01,"],
  ["GPU: a matmul in shared memory", "8x8xf32", "[-1.400000e+02, -1.120000e+02,"],
  ["GPU: a reduction", "i32", "5559680"],
  ["GPU: a sigmoid", "4xf32", "5.000000e-01, 6.22459"],
  ["GPU: TOSA down to kernels", "1x2x3xf32", "[1.000000e+01, 6.000000e+00, 0.000000e+00,"],
];

base("the GPU examples give the interpreter's results on Vulkan", async ({ page }) => {
  const host = await mlirplayServe();
  try {
    const playground = new Playground(page);
    await playground.visit(host.pairings[0] ?? "");
    for (const [name, type, result] of examples) {
      await playground.example(name);
      await expect(playground.region("Output")).toContainText(type);
      await playground.expectVerdict("ok", "every stage");
      await playground.button("Server").click();
      await playground.button("Run on vulkan").click();
      const vulkan = page.getByRole("figure", { name: "vulkan" });
      await expect(vulkan).toContainText(result);
      await expect(vulkan).toContainText(/same output|rounds differently/);
      await page.keyboard.press("Escape");
    }
    await playground.button("Server").click();
    await playground.button("Run on cuda").click();
    await expect(page.getByRole("figure", { name: "cuda" })).toContainText(/\.visible \.entry|same output/);
    expect(playground.faults).toEqual([]);
  } finally {
    host.close();
  }
});

test("a missing barrier is a data race", async ({ playground }) => {
  const matmul = readFileSync(new URL("../examples/gpu_matmul.mlir", import.meta.url), "utf8");
  await playground.open(matmul.replace(/gpu.barrier(?=\s+scf.yield)/, ""));
  await playground.expectVerdict("undefined-behaviour", "data race in 'memref.load'");
});
