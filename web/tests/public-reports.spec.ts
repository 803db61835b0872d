// Real reports are not ours to keep, so these tests exist only where ../shared/reports does.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { command } from "../../scripts/product.ts";
import { root } from "../../scripts/shell.ts";
import type { Result, Verdict } from "../src/engine/protocol.ts";
import { test } from "./playground.ts";

const folder = join(root, "..", "shared", "reports");

const known: Record<string, { verdict: Verdict; line: number }> = {
  "llvm-108366.txt": { verdict: "ok", line: 0 },
  "llvm-116352.txt": { verdict: "invalid-pipeline", line: 0 },
  "llvm-118264.txt": { verdict: "undefined-behaviour", line: 14 },
  "llvm-130014.txt": { verdict: "invalid-input", line: 6 },
  "llvm-61044.txt": { verdict: "invalid-input", line: 4 },
};

for (const name of existsSync(folder) ? readdirSync(folder) : []) {
  test(`${name} reads alike in the command, the page and a link`, async ({ playground, browser }) => {
    const path = join(folder, name);
    const result: Result = JSON.parse(
      execFileSync(command, ["triage", "--json", path], { encoding: "utf8" }),
    );
    expect(result).toMatchObject(known[name] ?? {});
    await playground.paste(readFileSync(path, "utf8"));
    await playground.expectVerdict(result.verdict, result.summary);
    await playground.expectLinkOpensAlike(browser);
  });
}
