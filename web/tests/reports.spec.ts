import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./playground.ts";

const example = readFileSync(new URL("../examples/report.md", import.meta.url), "utf8");

/** The example as a mailing list would send it. */
const email = `<table><tr><th>Issue</th></tr></table>
<pre>
${example.replaceAll("  ", "\u00a0 ")}
</pre>
<img src="http://tracker.invalid/pixel" onerror="alert(1)">`;

const returns = (value: number) =>
  `func.func @main() -> i32 {\n  %x = arith.constant ${value} : i32\n  return %x : i32\n}\n`;

test("a report pasted on the page gets its verdict, repairs and link", async ({
  playground,
  page,
  browser,
}) => {
  await playground.paste(email);
  await playground.expectVerdict("undefined-behaviour", "line 7");
  await expect(page.locator(".cm-faultLine")).toContainText("tosa.logical_left_shift");

  const repairs = playground.region("Repairs");
  for (const repair of ["no-break spaces", "value to values", "tosa.intdiv", "convert-cf-to-llvm"]) {
    await expect(repairs).toContainText(repair);
  }
  await repairs.getByText("Renamed tosa.int_div").click();
  await expect(repairs.locator("details[open] del")).toHaveText("tosa.int_div");
  await expect(repairs.locator("details[open] ins")).toHaveText("tosa.intdiv");

  await playground.button("As pasted").click();
  await expect(playground.editor("The text as pasted")).toContainText("<table>");
  await playground.button("IR").first().click();
  await playground.stages.nth(2).click();
  await playground.expectLinkOpensAlike(browser);
});

test("a report pasted into the editor replaces the page, and Undo brings it back", async ({ playground }) => {
  await playground.editor("IR").click();
  await playground.paste(example);
  await playground.expectVerdict("undefined-behaviour", "line 7");
  await playground.button("Undo").click();
  await playground.expectVerdict("ok", "every stage");
  await expect(playground.editor("IR")).not.toContainText("shift.mlir");
});

test("repairs can be written into the editors", async ({ playground }) => {
  await playground.paste(example);
  await playground.button("Write into the editors").click();
  await expect(playground.editor("IR")).toContainText("tosa.intdiv");
  await expect(playground.editor("Passes")).toContainText("--convert-cf-to-llvm");
  await expect(playground.region("Repairs")).toBeHidden();
  await playground.expectVerdict("undefined-behaviour", "line 7");
});

test("the other programs and commands of a report are on offer", async ({ playground, page }) => {
  const fenced = (text: string) => `\`\`\`\n${text}\`\`\`\n`;
  await playground.paste(
    `${fenced(returns(1))}or\n${fenced(returns(2))}with \`mlir-opt --cse --canonicalize\` or \`mlir-opt --cse\``,
  );
  await playground.expectVerdict("ok", "2 programs");
  await page.getByLabel("Which program").selectOption("1");
  await expect(playground.region("Output").locator(".scalar")).toHaveText("2");
  await page.getByLabel("Which command").selectOption("1");
  await expect(playground.stages).toHaveCount(2);
});

test("a dropped file is opened, and bytecode is recognised", async ({ playground, page }) => {
  const drop = async (bytes: Buffer) => {
    const dataTransfer = await page.evaluateHandle(
      (bytes) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], "a.mlir"));
        return transfer;
      },
      [...bytes],
    );
    await playground.editor("IR").dispatchEvent("drop", { dataTransfer });
  };
  await drop(Buffer.from(returns(41)));
  await expect(playground.region("Output").locator(".scalar")).toHaveText("41");
  await drop(Buffer.from("ML\xefR\x0d", "latin1"));
  await playground.expectVerdict("unsupported", "bytecode");
});

test("markup in a user's text stays text", async ({ playground }) => {
  await playground.retype("Passes", "--'<img src=x>'");
  await playground.expectVerdict("invalid-pipeline", "<img src");
});
