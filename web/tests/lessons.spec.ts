import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { lessons } from "../lessons/index.ts";
import { plainHost } from "./hosts.ts";
import { test } from "./playground.ts";

// An editor draws only the lines in sight.
test.use({ viewport: { width: 1440, height: 2400 } });

test("every lesson runs, shows what it says, and has a task that can be done", async ({
  playground,
  page,
}) => {
  test.slow();
  const bar = playground.region("Lesson");
  const shown = page.locator(".column").last();
  await playground.button("Lessons").click();
  await page.getByRole("link", { name: lessons[0]?.title }).click();
  for (const { title, steps, task } of lessons) {
    await test.step(title, async () => {
      await expect(bar).toContainText(title);
      for (const step of steps) {
        await expect(shown).toContainText(step.shows);
        await expect(playground.verdict).toHaveAttribute("data-verdict", "ok");
        await playground.button("Next").click();
      }
      const before = await page.locator(".column").first().locator(".cm-content").allTextContents();
      await playground.button("Show me").click();
      await expect(page.locator(".column").first().locator(".cm-content")).not.toHaveText(before);
      await playground.settled();
      await expect(shown).toContainText(task.shows);
      await expect(playground.verdict).toHaveAttribute("data-verdict", task.verdict ?? "ok");
      if (title !== lessons.at(-1)?.title) await page.getByRole("link", { name: "Next lesson" }).click();
    });
  }
});

test("a lesson leaves the draft alone, and so does an embedded page", async ({ playground, page, host }) => {
  await playground.retype("IR", "func.func private @mine()");
  await page.goto(`${host.url}#lesson=poison`);
  await expect(playground.editor("IR")).toContainText("%promised");
  await playground.retype("IR", "func.func private @tried()");
  await page.reload();
  await expect(playground.editor("Stage IR")).toContainText("@tried");
  await playground.button("Start again").click();
  await expect(playground.editor("Stage IR")).toContainText("arith.select");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await playground.button("Close the lesson").click();
  await expect(playground.editor("IR")).toContainText("@mine");

  await page.goto(`${host.url}#lesson=absent`);
  await expect(page.getByRole("alert")).toContainText("no lesson called 'absent'");

  await page.goto(`${host.url}?embed`);
  await expect(playground.editor("IR")).toContainText("tosa.add");
  await playground.retype("IR", "func.func private @embedded()");
  await page.goto(host.url);
  await expect(playground.editor("IR")).toContainText("@mine");
});

test("a lesson can be embedded from a file host", async ({ page }) => {
  const host = await plainHost();
  const course = new URL("course.html", host.url).href;
  const body = `<iframe width="1100" height="700" src="${host.url}?embed#lesson=bufferization"></iframe>`;
  await page.route(course, (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto(course);
  const frame = page.frameLocator("iframe");
  await expect(frame.getByRole("textbox", { name: "Stage IR" })).toContainText("tensor.insert");
  await expect(frame.getByRole("link", { name: "Open in a new tab" })).toHaveAttribute(
    "href",
    "/some/path/#lesson=bufferization",
  );
  await expect(frame.getByRole("button", { name: "Share" })).toHaveCount(0);
  host.close();
});
