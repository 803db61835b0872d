// npm run bench [-- PART...], after npm run build. Times mlirplay beside MLIR 22, and prints Markdown.
import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { command } from "../product.ts";
import { root } from "../shell.ts";
import { mlirOpt } from "../tools.ts";
import { kernels, timedMatmul } from "./kernels.ts";
import { factor, heading, median, memory, pipe, ratio, row, type Sample, time } from "./measure.ts";
import { withTab } from "./page.ts";
import { flag, layers, loops, pipelines, weights } from "./programs.ts";

const opt = mlirOpt(22);
if (!opt) throw new Error("the benchmark needs mlir-opt-22");
const installed = join(realpathSync(opt), "../..");
const runner = [
  join(installed, "bin/mlir-runner"),
  ...["-O3", "-e=main", "--entry-point-result=void"],
  ...["runner", "c_runner"].map((name) => `--shared-libs=${installed}/lib/libmlir_${name}_utils.so.22.1`),
];

const model = readFileSync(join(root, "web/examples/cnn.mlir"), "utf8");
const upstream = (text: string, pipeline: string) => median(() => pipe(text, [opt, flag(pipeline)]));
const ours = (text: string, pipeline: string) => median(() => pipe(text, [command, "opt", flag(pipeline)]));

const withPipeline = (text: string, pipeline: string) => `// RUN: mlir-opt %s '${flag(pipeline)}'\n${text}`;

const large: [string, (ops: number) => string, string][] = [
  ["parse and print", loops, pipelines.none],
  ["`canonicalize` and `cse`", loops, pipelines.cleanUp],
  ["to llvm", loops, pipelines.toLLVM],
  ["TOSA to llvm, ops counted as lowered", (ops) => layers(ops / 100), pipelines.tosaToLLVM],
];

const parts: Record<string, () => Promise<void>> = {
  async opt() {
    heading(
      "`opt`, whole process",
      "mlirplay",
      "mlir-opt",
      "faster by",
      "memory",
      "mlir-opt's",
      "time for ten times the input",
    );
    const compare = async (name: string, text: string, pipeline: string, tenth?: string) => {
      const [a, b] = [await ours(text, pipeline), await upstream(text, pipeline)];
      const growth = tenth ? factor(ratio(await ours(tenth, pipeline), a)) : "";
      row(name, time(a), time(b), factor(ratio(a, b)), memory(a), memory(b), growth);
    };
    await compare("50 ops: `canonicalize` and `cse`", loops(50), pipelines.cleanUp);
    await compare("a small network: TOSA to llvm", model, pipelines.tosaToLLVM);
    await compare("20 MB of weights: `canonicalize` and `cse`", weights(20), pipelines.cleanUp, weights(2));
    // With ten times as many, mlir-opt takes gigabytes.
    await compare("10,000 ops in one function: to llvm", loops(1e4, 1e4), pipelines.toLLVM, loops(1e3, 1e3));
    for (const [name, make, pipeline] of large)
      await compare(`100,000 ops: ${name}`, make(100_000), pipeline, make(10_000));
  },

  page: () =>
    withTab(async (tab) => {
      heading("the page, to its verdict", "mlirplay", "native mlir-opt", "faster by");
      const compare = async (name: string, text: string, pipeline: string, warmUps = 5) => {
        const triage = () => tab.triage(withPipeline(text, pipeline));
        for (let i = 0; i < warmUps; i++) await triage();
        const a = await median(triage);
        const b = await upstream(text, pipeline);
        row(name, time(a), time(b), factor(ratio(a, b)));
      };
      await compare("50 ops: to llvm", loops(50), pipelines.toLLVM);
      await compare("a small network: TOSA to llvm, run at every stage", model, pipelines.tosaToLLVM);
      await compare("100,000 ops: `canonicalize` and `cse`", loops(100_000), pipelines.cleanUp, 0);
      row("first visit, on loopback", time(await median(() => tab.firstVisit())), "", "");
    }),

  edits: () =>
    withTab(async (tab) => {
      heading("edits, each with a verdict", "the engines' memory", "the page's heap");
      const edits = Number(process.env.EDITS ?? 1000);
      for (let i = 1; i <= edits; i++) {
        // New names, types and constants each time, since those are interned.
        const text = loops(50).replace("@f0", `@f${i}`).replaceAll("?x", `${i}x`);
        await tab.triage(withPipeline(text.replace("constant 1", `constant ${i}`), pipelines.toLLVM));
        if (i % Math.ceil(edits / 5) === 0)
          row(`${i}`, ...(await tab.memory()).map((megabytes) => `${megabytes.toFixed(1)} MB`));
      }
    }),

  jit: () =>
    withTab(async (tab) => {
      heading(
        "source to output",
        "mlir-opt and mlir-runner -O3",
        "wazero",
        "faster by",
        "Chromium",
        "faster by",
      );
      const products = [1, 1];
      const compare = async (name: string, text: string, read: (sample: Sample) => Sample) => {
        const theirs = await median(() => read(pipe(text, [opt, flag(pipelines.tosaToLLVM)], runner)));
        const native = await median(() => read(pipe(text, [command, "run", "--engine=jit"])));
        await tab.prepare(text);
        const both = [native, await median(async () => read(await tab.runFast()))];
        for (const { output } of both) {
          if (!(Math.abs(Number(output) / Number(theirs.output) - 1) < 1e-4))
            throw new Error(`${name}: ${output} is not ${theirs.output}`);
        }
        row(name, time(theirs), ...both.flatMap((sample) => [time(sample), factor(ratio(sample, theirs))]));
        return both.map((sample) => ratio(sample, theirs));
      };
      for (const [name, text] of Object.entries(kernels)) {
        for (const [i, gain] of (await compare(name, text, (sample) => sample)).entries())
          products[i] = (products[i] ?? 1) * gain;
      }
      row(
        "geometric mean",
        "",
        ...products.flatMap((product) => ["", factor(product ** (1 / Object.keys(kernels).length))]),
      );
      await compare("matmul 512, the kernel alone", timedMatmul, ({ output }) => {
        const [seconds, element = ""] = output.split("\n");
        return { milliseconds: 1000 * Number(seconds), output: element };
      });
    }),
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) {
  const part = parts[name];
  if (!part) throw new Error(`the parts are ${Object.keys(parts).join(", ")}`);
  await part();
}
