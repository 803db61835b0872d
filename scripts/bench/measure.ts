// Timing whole processes, and printing rows of figures.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface Sample {
  milliseconds: number;
  output: string;
  /** The most memory in use, where GNU time can tell. */
  megabytes?: number;
}

const repeats = Number(process.env.REPEATS ?? 5);

/** Returns the run of median time. */
export async function median(measure: () => Sample | Promise<Sample>): Promise<Sample> {
  const samples: Sample[] = [];
  while (samples.length < repeats) samples.push(await measure());
  return samples.sort((a, b) => a.milliseconds - b.milliseconds)[Math.floor(repeats / 2)] as Sample;
}

const scratch = mkdtempSync(join(tmpdir(), "mlirplay-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

// A shell times the command, on files: Node takes longer to start and feed a process than a small job lasts.
const timer = [
  ...(existsSync("/usr/bin/time") ? ["/usr/bin/time", "-f%M"] : []),
  ...["bash", "-c", 'TIMEFORMAT=%3R; time "$@" <input >output', "bash"],
];

/** Runs each command on what the one before it printed. */
export function pipe(input: string, ...commands: string[][]): Sample {
  const sample: Sample = { milliseconds: 0, output: input };
  for (const command of commands) {
    const [program = "", ...args] = [...timer, ...command];
    writeFileSync(join(scratch, "input"), sample.output);
    const { stderr, status } = spawnSync(program, args, { cwd: scratch, encoding: "utf8" });
    if (status !== 0) throw new Error(`${command.join(" ")}: ${stderr}`);
    const [seconds, kilobytes] = stderr.split("\n");
    sample.milliseconds += 1000 * Number(seconds);
    sample.output = readFileSync(join(scratch, "output"), "utf8");
    sample.megabytes = Number(kilobytes) / 1024 || undefined;
  }
  return sample;
}

export function heading(...columns: string[]): void {
  console.log(`\n| ${columns.join(" | ")} |\n${"|---".repeat(columns.length)}|`);
}

export const row = (...cells: string[]) => console.log(`| ${cells.join(" | ")} |`);

export const time = ({ milliseconds }: Sample) => `${milliseconds.toFixed(0)} ms`;

export const memory = ({ megabytes }: Sample) => (megabytes ? `${megabytes.toFixed(0)} MB` : "");

export const ratio = (ours: Sample, theirs: Sample) => theirs.milliseconds / ours.milliseconds;

export const factor = (ratio: number) => `${ratio.toFixed(ratio < 1 ? 2 : 1)}x`;
