// The page as a user handles it. Every test fails on a page error, a breach of
// the Content-Security-Policy, or a request to another origin.
import { type Browser, test as base, expect, type Page } from "@playwright/test";
import { type Host, mlirplayServe } from "./hosts.ts";

type Editable = "IR" | "Passes" | "Second passes" | "Reported IR";

export class Playground {
  readonly faults: string[] = [];

  constructor(readonly page: Page) {}

  static async inNewContext(browser: Browser, url: string): Promise<Playground> {
    const playground = new Playground(await browser.newPage());
    await playground.visit(url);
    return playground;
  }

  async visit(url: string): Promise<void> {
    const { origin } = new URL(url);
    this.page.on("pageerror", (error) => this.faults.push(error.message));
    this.page.on("console", (message) => message.type() === "error" && this.faults.push(message.text()));
    this.page.context().on("request", (request) => {
      if (new URL(request.url()).origin !== origin) this.faults.push(`requested ${request.url()}`);
    });
    await this.page.goto(url);
    await expect(this.verdict).toHaveAttribute("data-verdict");
  }

  region(name: string) {
    return this.page.getByRole("region", { name, exact: true });
  }

  editor(name: Editable | "Stage IR" | "Left IR" | "Right IR" | "The text as pasted") {
    return this.page.getByRole("textbox", { name, exact: true });
  }

  button(name: string) {
    return this.page.getByRole("button", { name, exact: true });
  }

  get verdict() {
    return this.region("Verdict");
  }

  get stages() {
    return this.page.getByRole("tab");
  }

  /** Pastes where the focus is. */
  async paste(text: string): Promise<void> {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.page.keyboard.press("ControlOrMeta+v");
  }

  async retype(name: Editable, text: string): Promise<void> {
    await this.editor(name).focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.paste(text);
  }

  /** Opens a file, as the Open button does. */
  async open(text: string): Promise<void> {
    const file = { name: "case.mlir", mimeType: "text/plain", buffer: Buffer.from(text) };
    await this.page.locator(".masthead input[type=file]").setInputFiles(file);
  }

  async example(label: string): Promise<void> {
    await this.page.getByLabel("Examples").selectOption({ label });
  }

  /** Rests the pointer on a value's name, and returns the tooltip. */
  async hover(editor: "IR" | "Stage IR", name: string, nth = 0) {
    const tooltip = this.page.getByRole("tooltip").filter({ hasText: name });
    await expect(async () => {
      await this.page.mouse.move(0, 0);
      await this.editor(editor).getByText(name, { exact: true }).nth(nth).hover();
      await expect(tooltip).toBeVisible({ timeout: 3000 });
    }).toPass();
    return tooltip;
  }

  /** Waits for the result that is about what the editors hold. */
  async settled(): Promise<void> {
    await expect(this.verdict).toHaveAttribute("data-current", "true");
  }

  async expectVerdict(verdict: string, text: string | RegExp): Promise<void> {
    await expect(this.verdict).toContainText(text);
    await expect(this.verdict).toHaveAttribute("data-verdict", verdict);
  }

  async share(): Promise<string> {
    await this.button("Share").click();
    await expect(this.page.getByRole("alert")).toContainText("Link copied");
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** What two pages that show the same have in common. */
  async view() {
    const texts = (selector: string) => this.page.locator(selector).allTextContents();
    return {
      verdict: await texts(".verdict .words"),
      stages: await texts("[role=tab]"),
      selected: await texts("[aria-selected=true], [aria-pressed=true]"),
      pipeline: await this.editor("Passes").textContent(),
      rest: await texts(".repairs, .output"),
    };
  }

  /** Shares the page, and checks that a stranger who follows the link sees the same. */
  async expectLinkOpensAlike(browser: Browser): Promise<void> {
    const link = await this.share();
    expect(link).toMatch(/#v1\.[\w-]+[A-Za-z\d]$/);
    const stranger = await Playground.inNewContext(browser, link);
    await expect.poll(() => stranger.view()).toEqual(await this.view());
    expect(stranger.faults).toEqual([]);
    await stranger.page.close();
  }
}

export const test = base.extend<{ playground: Playground }, { host: Host }>({
  host: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const host = await mlirplayServe();
      await use(host);
      host.close();
    },
    { scope: "worker" },
  ],
  playground: async ({ page, host }, use) => {
    const playground = new Playground(page);
    await playground.visit(host.url);
    await use(playground);
    expect(playground.faults).toEqual([]);
  },
});
