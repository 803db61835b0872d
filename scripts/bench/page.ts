// Timing the page in Chromium, by what it shows its user.
import { type Browser, chromium, type Page } from "@playwright/test";
import { mlirplayServe } from "../../web/tests/hosts.ts";
import { browser } from "../tools.ts";
import type { Sample } from "./measure.ts";

const done = ".run-control[data-activity=done] > span";

function sampleOf(shown: string | null, output = ""): Sample {
  const [, amount, unit] = /([\d.]+) (ms|s)\b/.exec(shown ?? "") ?? [];
  return { milliseconds: Number(amount) * (unit === "s" ? 1000 : 1), output };
}

export class Tab {
  #opened = 0;

  constructor(
    readonly page: Page,
    readonly url: string,
  ) {
    page.setDefaultTimeout(120_000);
  }

  /** From an empty cache to the first verdict. */
  async firstVisit(): Promise<Sample> {
    const fresh = await (this.page.context().browser() as Browser).newPage();
    const start = performance.now();
    await fresh.goto(this.url);
    await fresh.locator(done).waitFor();
    const milliseconds = performance.now() - start;
    await fresh.close();
    return { milliseconds, output: "" };
  }

  /** Opens a file, and returns once the engine has started on it. */
  async open(text: string): Promise<void> {
    const working = this.page.evaluate(
      () =>
        new Promise<void>((resolve) => {
          const control = document.querySelector(".run-control") as HTMLElement;
          new MutationObserver(() => resolve()).observe(control, { attributes: true });
        }),
    );
    const buffer = Buffer.from(`${text}\n// ${this.#opened++}\n`);
    await this.page
      .locator(".masthead input[type=file]")
      .setInputFiles({ name: "case.mlir", mimeType: "text/plain", buffer });
    await working;
  }

  async triage(text: string): Promise<Sample> {
    await this.open(text);
    return sampleOf(await this.page.locator(done).textContent());
  }

  /** The megabytes that the engines have, and that the page's own scripts hold. */
  async memory(): Promise<number[]> {
    const sizes = this.page
      .workers()
      .map((worker) => worker.evaluate<number>("self.engineMemory?.buffer.byteLength ?? 0"));
    const engines = (await Promise.all(sizes)).reduce((a, b) => a + b, 0);
    const session = await this.page.context().newCDPSession(this.page);
    await session.send("HeapProfiler.collectGarbage");
    const { usedSize } = await session.send("Runtime.getHeapUsage");
    await session.detach();
    return [engines, usedSize].map((bytes) => bytes / 2 ** 20);
  }

  /** Opens a program, and stops the interpreter so that the JIT has the machine to itself. */
  async prepare(text: string): Promise<void> {
    await this.open(text);
    await this.page.getByRole("button", { name: "Stop", exact: true }).dispatchEvent("click");
    await this.page.locator(done).waitFor();
  }

  async runFast(): Promise<Sample> {
    await this.page.getByRole("button", { name: "Run fast" }).click();
    const shown = this.page.getByLabel("Fast run");
    return sampleOf(
      await shown.locator("p").first().textContent(),
      (await shown.locator("pre").textContent()) ?? "",
    );
  }
}

export async function withTab(work: (tab: Tab) => Promise<void>): Promise<void> {
  const [host, launched] = await Promise.all([
    mlirplayServe(),
    chromium.launch({ executablePath: browser() }),
  ]);
  try {
    const page = await launched.newPage();
    await page.goto(host.url);
    await page.locator(done).waitFor();
    await work(new Tab(page, host.url));
  } finally {
    host.close();
    await launched.close();
  }
}
