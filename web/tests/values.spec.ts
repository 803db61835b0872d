import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { test } from "./playground.ts";

const program = `func.func @main() {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %three = arith.constant 3 : index
  %buffer = memref.alloc() : memref<4xindex>
  scf.for %i = %zero to %three step %one {
    %square = arith.muli %i, %i : index
    memref.store %square, %buffer[%i] : memref<4xindex>
  }
  memref.dealloc %buffer : memref<4xindex>
  %ramp = tensor.generate {
  ^bb0(%row: index, %column: index):
    %shifted = arith.shrui %row, %column : index
    tensor.yield %shifted : index
  } : tensor<100x66xindex>
  return
}
`;

const scale = `func.func @scale(%x: tensor<2xi32>, %by: i32) -> tensor<2xi32> {
  %all = tensor.splat %by : tensor<2xi32>
  %y = arith.divsi %x, %all : tensor<2xi32>
  return %y : tensor<2xi32>
}
`;

function npyOf(values: number[]): Buffer {
  const header = `{'descr': '<i4', 'fortran_order': False, 'shape': (${values.length},), }\n`;
  const start = Buffer.from(`\x93NUMPY\x01\x00${String.fromCharCode(header.length)}\x00${header}`, "latin1");
  return Buffer.concat([start, Buffer.from(new Int32Array(values).buffer)]);
}

test("hovering shows a number, a table or a heat map, in the input and in a stage", async ({
  playground,
  page,
}) => {
  await playground.open(`// RUN: mlir-opt %s --convert-scf-to-cf\n${program}`);
  await playground.expectVerdict("ok", "'convert-scf-to-cf'");
  await expect(await playground.hover("IR", "%square", 1)).toContainText("4the last of 3: 0, 1, 4");
  await expect((await playground.hover("IR", "%buffer")).getByRole("cell")).toHaveText([
    "0",
    "1",
    "4",
    "uninit",
  ]);
  const ramp = await playground.hover("IR", "%ramp");
  await expect(ramp.getByRole("img", { name: "Heat map" })).toBeVisible();
  await expect(ramp).toContainText("200 poison");
  await expect((await playground.hover("Stage IR", "%alloc")).getByRole("cell")).toHaveText([
    "0",
    "1",
    "4",
    "uninit",
  ]);

  await page.mouse.move(0, 0);
  await playground.editor("IR").focus();
  for (const key of ["ControlOrMeta+Home", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "Home", "F2"])
    await page.keyboard.press(key);
  await expect(page.getByRole("tooltip")).toHaveText("%threeindex3");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("tooltip")).toBeHidden();
});

test("runs a chosen function on made-up values, literals and arrays, and keeps the choice", async ({
  playground,
  page,
  browser,
}) => {
  await playground.open(scale);
  await playground.expectVerdict("ok", "no entry function");
  await page.getByLabel("Function to run").selectOption("scale");
  await page.getByLabel("Value of argument 2").fill("0");
  await playground.expectVerdict("ok", "proves nothing");

  await page.getByLabel("Value of argument 2").fill("1");
  const cells = playground.region("Output").getByRole("cell");
  await expect(cells).toHaveCount(2);
  const madeUp = await cells.allTextContents();
  await playground.button("Other values").click();
  await expect(cells).not.toHaveText(madeUp);

  await page.getByLabel("Value of argument 1").fill("[1, 2, 3]");
  await playground.expectVerdict("invalid-input", "arguments of @scale");
  await expect(page.getByLabel("Value of argument 1")).toHaveAttribute("aria-invalid", "true");

  const chooser = page.waitForEvent("filechooser");
  await playground.button("Open a .npy file for argument 1").click();
  await (await chooser).setFiles({ name: "x.npy", mimeType: "", buffer: npyOf([40, -12]) });
  await page.getByLabel("Value of argument 2").fill("4");
  await expect(cells).toHaveText(["10", "-3"]);
  await expect((await playground.hover("IR", "%x")).getByRole("cell")).toHaveText(["40", "-12"]);
  await page.mouse.move(0, 0);
  await expect(page.getByRole("tooltip")).toBeHidden();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await page.reload();
  await expect(page.getByLabel("Value of argument 1")).toHaveValue("x.npy");
  await expect(cells).toHaveText(["10", "-3"]);
  await playground.expectLinkOpensAlike(browser);

  await page.getByLabel("Value of argument 2").fill("0");
  await playground.expectVerdict("undefined-behaviour", "division by zero");
});
