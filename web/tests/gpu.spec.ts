import { readFileSync } from "node:fs";
import { test as base, expect } from "@playwright/test";
import { mlirplayServe } from "./hosts.ts";
import { Playground, test } from "./playground.ts";

const results = {
  "GPU: adding vectors": "dense<[1.500000e+00, 2.250000e+00, 1.300000e+01,",
  "GPU: a matmul in shared memory": "dense<[[-1.400000e+02, -1.120000e+02,",
  "GPU: a reduction": "5559680 : i32",
  "GPU: a sigmoid": "5.000000e-01, 0.62245",
  "GPU: TOSA down to kernels": "dense<[[[1.000000e+01, 6.000000e+00, 0.000000e+00],",
};

base("the GPU examples give the interpreter's results on Vulkan", async ({ page }) => {
  const host = await mlirplayServe();
  try {
    const playground = new Playground(page);
    await playground.visit(host.pairings[0] ?? "");
    for (const [example, result] of Object.entries(results)) {
      await playground.example(example);
      await expect(page.locator(".output")).toContainText(result);
      await expect(playground.verdict).toHaveAttribute("data-verdict", "ok");
      await playground.button("Server").click();
      await playground.button("Run on vulkan").click();
      const vulkan = page.getByRole("figure", { name: "vulkan" });
      await expect(vulkan).toContainText(result);
      await expect(vulkan).toContainText(/same output|rounding/);
      await page.keyboard.press("Escape");
    }
    expect(playground.faults).toEqual([]);
  } finally {
    host.close();
  }
});

test("a missing barrier is a data race", async ({ playground }) => {
  const matmul = readFileSync(new URL("../examples/gpu_matmul.mlir", import.meta.url), "utf8");
  await playground.open(matmul.replace(/gpu.barrier(?=\s+scf.yield)/, ""));
  await playground.expectVerdict("undefined-behaviour", "data race in 'memref.store'");
});
