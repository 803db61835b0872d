// The calls of package wasm, and the JSON of packages triage and link.
import type { ExploringCalls, Place } from "./exploring.ts";

export interface Input {
  report?: string;
  program?: number;
  command?: number;
  ir: string;
  pipeline: string;
  against?: string;
  after?: string;
  function?: string;
  args?: Argument[];
  seed?: number;
}

export interface Argument {
  literal: string;
  file?: string;
}

export const views = ["ir", "diff", "beside", "rewrites", "values", "blocks", "dialects"] as const;

export type View = (typeof views)[number];

/** What a permalink or a draft holds. */
export interface State extends Input {
  stage?: number;
  view?: View;
}

export type Verdict =
  | "no-program"
  | "invalid-input"
  | "invalid-pipeline"
  | "upstream-crash"
  | "undefined-behaviour"
  | "wrong-result"
  | "internal-error"
  | "unsupported"
  | "limit"
  | "ok";

export interface Remark {
  message: string;
  line?: number;
  column?: number;
  afterLine?: number;
}

export interface Finding extends Remark {
  kind: Verdict | "note";
  pass?: string;
  stage?: number;
  notes?: Remark[];
  stageLine?: number;
  difference?: string;
  argument?: number;
}

export interface Repair {
  place: "ir" | "command";
  message: string;
  line?: number;
  before?: string;
  after?: string;
}

export type RunStatus = "ran" | "same" | "close" | "differs" | "undefined" | "not-checked";

/** A value, as a text, a table or a heat map. */
export interface Held {
  name: string;
  type: string;
  text?: string;
  columns?: number;
  cells?: string[];
  rows?: string[];
  /** From 0 to 100, or -3 for poison, -2 for uninitialised and -1 for not finite. */
  heat?: number[];
  least?: string;
  greatest?: string;
  notes?: string[];
}

export interface Run {
  status: RunStatus;
  output: string;
  message?: string;
  results?: Held[];
}

export interface Stage {
  name: string;
  pipeline?: string;
  branch?: "against" | "reported" | "translated";
  from: number;
  status: "done" | "unchanged" | "failed" | "unsupported" | "not-reached" | "unreadable" | "translated";
  ops: number;
  run?: Run;
}

export interface Result {
  verdict: Verdict;
  summary: string;
  line: number;
  repairs: Repair[];
  findings: Finding[];
  stages: Stage[];
  /** The stage that the verdict is about. */
  stage: number;
  reducible: boolean;
  entry?: string;
  functions?: { name: string; params: string[] }[];
  firstLine: number;
  /** Whether some repairs are not yet in the editors. */
  upgraded?: boolean;
  programs?: string[];
  commands?: string[];
}

export interface Opened extends Input {
  /** How much more than IR the text is. */
  form: "ir" | "prose" | "report";
}

export interface Reduced {
  input: Input;
  size: string;
}

export type Format = "markdown" | "command" | "lit" | "reproducer";

export interface Export {
  file: string;
  text: string;
}

/** Stands for the input's own text, in place of a stage. */
export const asGiven = -1;

export interface TimedRun {
  output: string;
  stop?: { message: string; line?: number };
  milliseconds: number;
}

export interface Calls extends ExploringCalls {
  open(args: { report: string; program?: number; command?: number }): Opened;
  triage(args: Input & { skipRun: boolean }): Result;
  /** Prints a stage of the last triage. */
  stage(args: { stage: number }): string;
  /** Returns the input of the last triage with its repairs made. */
  repaired(args: object): Input;
  /** Says what the value whose name starts at a place held, in the last triage. */
  inspect(args: { place: Place }): Held | null;
  /** Writes the last triage for others to read. `link` is the page's address. */
  export(args: Input & { format: Format; link: string }): Export;
  reduce(args: Input): Reduced;
  /** Runs the input in the JIT. */
  runFast(args: Input): TimedRun;
  /** Reads a .npy file, given in base64. */
  array(args: { name: string; data: string }): Argument;
  encode(args: State): string;
  decode(args: { link: string }): State;
}

export type Request = WebAssembly.Module | { call: keyof Calls; args: string };

export type Reply =
  | { value: unknown }
  | { refusal: string }
  | { crash: string }
  | { unloaded: string }
  | { progress: string }
  | { best: Reduced };
