// Prints what a first visit downloads, from the last build, and fails if that is too much.
import { statSync } from "node:fs";
import { join } from "node:path";
import { filesIn, packedDir } from "./product.ts";

const budget = 4_000_000;

/** A dialect's table is fetched only when the IR uses it. */
const isOnDemand = (name: string) => name.endsWith(".ods.br");

const row = (bytes: number, name: string) =>
  console.log(`${bytes.toLocaleString("en").padStart(12)}  ${name}`);

let total = 0;
for (const name of filesIn(packedDir).filter((name) => name.endsWith(".br") && !isOnDemand(name))) {
  const { size } = statSync(join(packedDir, name));
  row(size, name);
  total += size;
}
row(total, `bytes of brotli in all; the budget is ${budget.toLocaleString("en")}`);
if (total > budget) process.exitCode = 1;
