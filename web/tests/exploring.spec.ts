import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { test } from "./playground.ts";

const loop = `func.func @sum(%n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %total = scf.for %i = %zero to %n step %one iter_args(%sum = %zero) -> i32 : i32 {
    %same = arith.muli %i, %one : i32
    %next = arith.addi %sum, %same : i32
    scf.yield %next : i32
  }
  return %total : i32
}
func.func @main() -> i32 {
  %five = arith.constant 5 : i32
  %r = call @sum(%five) : (i32) -> i32
  return %r : i32
}
`;

const withPasses = (flags: string) => `// RUN: mlir-opt %s ${flags}\n${loop}`;

test("an op is followed forwards and backwards, by pointer and by keyboard", async ({ playground, page }) => {
  const lit = (editor: "IR" | "Stage IR") => playground.editor(editor).locator(".cm-trailLine");
  await playground.editor("IR").getByText("tosa.intdiv").click();
  await expect(lit("Stage IR").filter({ hasText: "arith.divsi" })).toHaveCount(1);
  await expect(lit("Stage IR").filter({ hasText: "arith.addi" })).toHaveCount(0);
  await expect(playground.stages.first().locator(".trail-count")).toHaveText("1");

  await playground.stages.filter({ hasText: "convert-arith-to-llvm" }).click();
  await expect(lit("Stage IR").first()).toBeVisible();

  await playground.open(withPasses("--convert-scf-to-cf --convert-to-llvm"));
  await expect(playground.editor("Stage IR")).toContainText("llvm.func @sum");
  await playground.editor("Stage IR").getByText("llvm.icmp").click();
  await expect(lit("IR")).toHaveText([/scf\.for/]);
  await page.keyboard.press("Escape");
  await expect(lit("IR")).toHaveCount(0);

  await playground.editor("IR").focus();
  await page.keyboard.press("ControlOrMeta+End");
  for (let i = 0; i < 4; i++) await page.keyboard.press("ArrowUp");
  await expect(lit("Stage IR")).toHaveText([/llvm\.mlir\.constant\(5/]);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
});

test("a pass is stepped through, and a stage is drawn", async ({ playground, page }) => {
  const pane = playground.region("Stage");
  await playground.open(withPasses("--canonicalize --convert-scf-to-cf"));
  await playground.stages.filter({ hasText: "canonicalize" }).click();
  await playground.button("Rewrites").click();
  await expect(pane).toContainText("Fold arith.muli");
  await expect(page.getByLabel("Before the rewrite")).toContainText("arith.muli");
  await expect(page.getByLabel("After the rewrite")).not.toContainText("arith.muli");
  await playground.stages.last().click();
  await expect(pane).toContainText(/1 of 2 The pattern .*scf\.for/);
  await expect(pane.locator(".cm-broughtLine").filter({ hasText: "cf.cond_br" })).toHaveCount(1);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await playground.button("Next rewrite").press("Enter");
  await expect(pane).toContainText("2 of 2");
  await expect(page.getByLabel("After the rewrite")).not.toContainText("scf.for");

  await playground.button("Pictures").click();
  await expect(page.getByRole("img", { name: "Data flow of @main" })).toContainText("func.call");
  await page.getByLabel("Function to draw").selectOption("sum");
  await playground.button("Control flow").click();
  const blocks = page.getByRole("img", { name: "Control flow of @sum" });
  await expect(blocks.locator("rect")).toHaveCount(4);
  await expect(blocks.locator(".edge")).toHaveCount(4);
  await playground.button("Dialects").click();
  await expect(page.getByRole("img", { name: "input: 5 arith, 5 func, 2 scf" })).toBeVisible();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
});

test("the page proposes passes, and finishes a lowering with LLVM IR", async ({ playground, page }) => {
  const sheet = page.getByRole("dialog");
  await playground.open(loop);
  await expect(playground.stages).toHaveCount(1);
  await playground.button("What next?").click();
  await expect(sheet).toContainText("convert-scf-to-cf");
  await expect(sheet).not.toContainText("tosa-to-linalg");
  await playground.button("Add convert-arith-to-llvm").click();
  await expect(playground.editor("Passes")).toHaveText("mlir-opt --convert-arith-to-llvm");

  await playground.retype("Passes", "mlir-opt --convert-arith-to-llvm | mlir-runner -e main");
  await playground.expectVerdict("ok", /mlir-runner would refuse.*--convert-scf-to-cf/);
  await playground.button("Lower to LLVM").click();
  await expect(sheet).toContainText("LLVM has no nested regions");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await page.getByRole("button", { name: /^Add these/ }).click();
  await playground.stages.filter({ hasText: "LLVM IR" }).click();
  await expect(playground.editor("Stage IR")).toContainText("define i32 @sum(i32");
  await expect(playground.verdict).not.toContainText("would refuse");
});

test("the editors complete names, explain ops and jump to definitions", async ({ playground, page }) => {
  const option = (name: string) => page.getByRole("option", { name, exact: true });
  await playground.open(loop);
  await expect(playground.editor("Stage IR")).toContainText("@sum");
  const card = await playground.hover("IR", "arith.muli");
  await expect(card).toContainText("arith.muli(lhs, rhs) <{overflowFlags?}> -> result");
  await expect(card).toContainText('"arith.muli"(');
  await expect(card).toContainText("keeps the low bits");
  await expect(card.getByRole("link")).toHaveAttribute("href", /mlir\.llvm\.org\/docs\/Dialects\/ArithOps/);

  const lit = playground.editor("IR").locator(".cm-trailLine");
  await playground
    .editor("IR")
    .getByText("@sum")
    .last()
    .click({ modifiers: ["ControlOrMeta"] });
  await expect(lit).toHaveText([/func\.func @sum/]);
  await playground.editor("IR").getByText("%total").last().click();
  await page.keyboard.press("F4");
  await expect
    .poll(() =>
      playground
        .editor("IR")
        .evaluate(
          (editor) =>
            (editor.getRootNode() as Document).getSelection()?.anchorNode?.parentElement?.closest(".cm-line")
              ?.textContent,
        ),
    )
    .toContain("scf.for");

  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type("memref.glo");
  await option("memref.global").click();
  await expect(playground.editor("IR").locator(".cm-line").last()).toHaveText("memref.global");

  await playground.editor("Passes").focus();
  await page.keyboard.type("--canonicali");
  await expect(option("canonicalize")).toHaveAttribute("aria-selected", "true");
  await page.keyboard.press("Enter");
  await page.keyboard.type("=top");
  await option("top-down").click();
  await expect(playground.editor("Passes")).toHaveText("--canonicalize=top-down");
});

test("a module of 50,000 lines can be followed and edited", async ({ playground, page }) => {
  const body = Array.from({ length: 47 }, (_, i) => `  %v${i + 1} = arith.addi %v${i}, %v0 : i32\n`).join("");
  const functions = Array.from(
    { length: 1000 },
    (_, i) => `func.func private @f${i}(%v0: i32) -> i32 {\n${body}  return %v47 : i32\n}\n`,
  );
  await playground.open(
    `// RUN: mlir-opt %s --convert-arith-to-llvm\n${functions.join("")}func.func @main() { return }\n`,
  );
  await expect(playground.stages.last()).toContainText("49,003 ops", { timeout: 60_000 });
  await playground.editor("IR").focus();
  await page.keyboard.press("ControlOrMeta+End");
  for (let i = 0; i < 4; i++) await page.keyboard.press("ArrowUp");
  await expect(playground.editor("Stage IR").locator(".cm-trailLine")).toHaveText([/%46 = llvm\.add/]);
  expect(await page.locator(".cm-line").count()).toBeLessThan(1000);
  await playground.button("What next?").click();
  await expect(page.getByRole("dialog")).toContainText("only on IR of up to 5000 ops");
  await page.keyboard.press("Escape");
  await playground.editor("IR").focus();
  await page.keyboard.type("oops ");
  await playground.expectVerdict("invalid-input", "oops");
});
