// Timing whole processes, and printing rows of figures.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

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

/** Runs each command on what the one before it printed. */
export function pipe(input: string, ...commands: string[][]): Sample {
  const sample: Sample = { milliseconds: 0, output: input };
  for (const command of commands) {
    const [program = "", ...args] = existsSync("/usr/bin/time")
      ? ["/usr/bin/time", "-f%M", ...command]
      : command;
    const start = performance.now();
    const { stdout, stderr, status } = spawnSync(program, args, { input: sample.output, maxBuffer: 1 << 30 });
    sample.milliseconds += performance.now() - start;
    if (status !== 0) throw new Error(`${command.join(" ")}: ${stderr}`);
    sample.output = stdout.toString();
    sample.megabytes = Number(stderr) / 1024 || undefined;
  }
  return sample;
}

export function heading(...columns: string[]): void {
  console.log(`\n| ${columns.join(" | ")} |\n${"|---".repeat(columns.length)}|`);
}

export const row = (...cells: string[]) => console.log(`| ${cells.join(" | ")} |`);

export const time = ({ milliseconds }: Sample) => `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`;

export const memory = ({ megabytes }: Sample) => (megabytes ? `${megabytes.toFixed(0)} MB` : "");

export const ratio = (ours: Sample, theirs: Sample) => theirs.milliseconds / ours.milliseconds;

export const factor = (ratio: number) => `${ratio.toFixed(ratio < 1 ? 2 : 1)}x`;
