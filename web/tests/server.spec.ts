import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { mlirplayServe, plainHost } from "./hosts.ts";
import { Playground } from "./playground.ts";

const hoisted = `// RUN: mlir-opt --cse --loop-invariant-code-motion
func.func @sum(%n: index, %a: i32, %b: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %a) -> i32 {
    %rest = arith.remsi %a, %b : i32
    %next = arith.addi %sum, %rest : i32
    scf.yield %next : i32
  }
  return %total : i32
}
func.func @main() {
  %n = arith.constant 0 : index
  %a = arith.constant 41 : i32
  %b = arith.constant 0 : i32
  %total = func.call @sum(%n, %a, %b) : (index, i32, i32) -> i32
  vector.print %total : i32
  return
}
`;

/** `serve` starts a server that keeps its links in a folder of the test's. */
const test = base.extend<{ serve: typeof mlirplayServe }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  serve: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), "links-"));
    let close = () => {};
    await use(async (...flags) => {
      const host = await mlirplayServe("--links", folder, ...flags);
      close = host.close;
      return host;
    });
    close();
    rmSync(folder, { recursive: true });
  },
});

function apiCalls(page: Page): string[] {
  const calls: string[] = [];
  page.on("request", (request) => {
    const [, path] = request.url().split("/api/");
    if (path) calls.push(`${request.method()} ${path}`);
  });
  return calls;
}

test("upstream and an engine run only when they are asked to", async ({ page, serve }) => {
  const host = await serve();
  const [playground, calls] = [new Playground(page), apiCalls(page)];
  await playground.visit(host.pairings[0] ?? "");
  await expect(page).toHaveURL(host.url);
  await playground.open(hoisted);
  await playground.expectVerdict("ok", "Our 2 passes ran");
  await page.goto(await playground.share());
  await page.reload();
  await playground.expectVerdict("ok", "Our 2 passes ran");
  expect(calls).toEqual([]);

  await playground.button("Server").click();
  await expect(playground.button("Run upstream")).toBeVisible();
  expect(calls).toEqual(["GET capabilities"]);
  await playground.button("Run on llvm").click();
  await expect(page.getByRole("figure", { name: "llvm" })).toContainText(/\d m?s same output41/);
  await playground.button("Run upstream").click();
  const upstream = playground.region("Upstream");
  await expect(upstream).toContainText("The pass 'loop-invariant-code-motion' of mlir-opt 22");
  await expect(upstream.getByRole("row", { name: /^19\./ })).toContainText("finishes");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await playground.button("Show its stages").click();
  await playground.expectVerdict("wrong-result", "'loop-invariant-code-motion', as reported");
  expect(playground.faults).toEqual([]);
});

test("a copy hosted elsewhere is paired, and reduces a crash", async ({ page, serve }) => {
  const elsewhere = await plainHost();
  const host = await serve("--pair", elsewhere.url);
  const playground = new Playground(page);
  await playground.visit(elsewhere.url);
  await playground.open(hoisted.replace("loop-invariant-code-motion", "test-pass-crash"));
  await expect(playground.editor("Passes")).toContainText("test-pass-crash");
  await playground.button("Server").click();
  await expect(playground.region("Pairing")).toContainText(`mlirplay serve --pair ${elsewhere.url}`);
  await page.getByLabel("Pairing link").fill(host.pairings[1] ?? "");
  await playground.button("Run upstream").click();
  await expect(page.getByRole("row", { name: /^22\./ })).toContainText(/crashes.*SIGABRT.*PassManager/s);
  await playground.button("Reduce on upstream").click();
  await expect(page.getByRole("alert")).toContainText("Reduced to 1 op and 1 pass");
  elsewhere.close();
});

test("a public server shortens a long link, and offers no job", async ({ page, browser, serve }) => {
  const host = await serve("--public");
  const playground = new Playground(page);
  await playground.visit(host.url);
  const noise = Array.from({ length: 1500 }, () => Math.random()).join("\n// ");
  await playground.open(`module @big {}\n// ${noise}\n`);
  await expect(playground.editor("Stage IR")).toContainText("module @big");
  await playground.share();
  await playground.button("Make a short link").click();
  await expect(page.getByRole("alert")).toContainText("Short link copied");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(link).toMatch(/\/#s\.\w{24}$/);

  const stranger = await Playground.inNewContext(browser, link);
  await expect(stranger.editor("Stage IR")).toContainText("module @big");
  await stranger.button("Server").click();
  await expect(stranger.region("Short link")).toBeVisible();
  await expect(stranger.region("Upstream")).toBeHidden();
  expect([...playground.faults, ...stranger.faults]).toEqual([]);
  await stranger.page.goto(link.slice(0, -3));
  await expect(stranger.page.locator(".toast")).toContainText("no such short link");
  await stranger.page.close();
});
