import { expect, type Page } from "@playwright/test";
import { mlirplayServe, plainHost } from "./hosts.ts";
import { Playground, test } from "./playground.ts";

test.use({ serviceWorkers: "allow" });

/** Waits until the copy of a release is whole, and in charge of the page. */
async function expectCopies(page: Page, count: number): Promise<void> {
  const state = () =>
    page.evaluate(async () => {
      const { installing, waiting, active } = await navigator.serviceWorker.ready;
      const isInCharge =
        !installing && !waiting && active?.state === "activated" && navigator.serviceWorker.controller;
      return isInCharge && (await caches.keys()).length;
    });
  await expect.poll(state, { timeout: 60_000 }).toBe(count);
}

test("after one visit, the page and its lessons work without the server", async ({ page }) => {
  const host = await mlirplayServe();
  const playground = new Playground(page);
  await playground.visit(host.url);
  await expectCopies(page, 1);
  host.close();
  await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
  await page.reload();
  await playground.expectVerdict("ok", "every stage");
  await playground.button("Lessons").click();
  await page.getByRole("link", { name: "From loops to branches" }).click();
  await playground.button("Pictures").click();
  await expect(page.getByRole("img", { name: "Data flow of @main" })).toContainText("scf.for");
});

test("a new release replaces the offline copy, and the draft stays", async ({ page }) => {
  let release = "mlirplay";
  const host = await plainHost((name, data) => {
    if (name === "offline.js") return String(data).replace('"id":"', `"id":"${release}`);
    return name === "index.html" ? String(data).replace("<title>mlirplay", `<title>${release}`) : data;
  });
  const playground = new Playground(page);
  await playground.visit(host.url);
  await expectCopies(page, 1);
  await playground.retype("IR", "func.func private @mine()");

  release = "newer";
  await page.reload();
  await expect(page).toHaveTitle("newer");
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await expectCopies(page, 2);
  host.close();
  await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
  await page.reload();
  await expect(page).toHaveTitle("newer");
  await expect(playground.editor("Stage IR")).toContainText("@mine");
});
