import { expect } from "@playwright/test";
import { test } from "./playground.ts";

const program = (divisor: number) => `func.func private @printMemrefF32(tensor<*xf32>)
func.func @main() -> i32 {
  %ones = arith.constant dense<1.5> : tensor<2x8xf32>
  %powers = math.exp2 %ones : tensor<2x8xf32>
  %logs = math.log2 %powers : tensor<2x8xf32>
  %shown = tensor.cast %logs : tensor<2x8xf32> to tensor<*xf32>
  call @printMemrefF32(%shown) : (tensor<*xf32>) -> ()
  %a = arith.constant -12 : i32
  %b = arith.constant ${divisor} : i32
  %c = arith.divsi %a, %b : i32
  return %c : i32
}
`;

test("the JIT runs a program, and places a trap", async ({ playground, page }) => {
  const [button, shown] = [page.getByRole("button", { name: "Run fast" }), page.getByLabel("Fast run")];
  await playground.retype("Passes", "--cse");
  await playground.retype("IR", program(3));
  await playground.expectVerdict("ok", "");
  await button.click();
  await expect(shown).toContainText("did not look for undefined behaviour");
  await expect(shown.locator("pre")).toContainText(/1\.5, +1\.5\]\]\s+-4/);

  await playground.retype("IR", program(0));
  await expect(shown).toBeHidden();
  await playground.expectVerdict("undefined-behaviour", "");
  await button.click();
  await expect(shown).toContainText(/Line 10: The program has trapped: divi.* by zero/);
});

test("a fast run that never ends can be cancelled", async ({ playground, page }) => {
  await playground.retype("IR", "func.func @main() {\n  cf.br ^again\n^again:\n  cf.br ^again\n}\n");
  await expect(page.locator(".doing")).toContainText("Running @main");
  await page.getByRole("button", { name: "Run fast" }).click();
  await page.getByRole("button", { name: "Cancel fast run" }).click();
  await expect(page.getByRole("button", { name: "Run fast" })).toBeVisible();
});
