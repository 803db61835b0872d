// The calls of package wasm, and the JSON of packages triage and link.

export interface Input {
  report?: string;
  program?: number;
  command?: number;
  ir: string;
  pipeline: string;
}

export type View = "ir" | "diff";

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
}

export interface Finding extends Remark {
  kind: Verdict | "note";
  pass?: string;
  stage?: number;
  notes?: Remark[];
}

export interface Repair {
  place: "ir" | "command";
  message: string;
  line?: number;
  before?: string;
  after?: string;
}

export type RunStatus = "ran" | "same" | "close" | "differs" | "undefined" | "not-checked";

export interface Stage {
  name: string;
  pipeline?: string;
  status: "done" | "unchanged" | "failed" | "unsupported" | "not-reached";
  ops: number;
  run?: { status: RunStatus; output: string; message?: string };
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
  entry?: string;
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

export interface Calls {
  open(args: { report: string; program?: number; command?: number }): Opened;
  triage(args: Input & { skipRun: boolean }): Result;
  /** Prints a stage of the last triage. */
  stage(args: { stage: number }): string;
  /** Returns the input of the last triage with its repairs made. */
  repaired(args: object): Input;
  encode(args: State): string;
  decode(args: { link: string }): State;
}

export type Request = WebAssembly.Module | { call: keyof Calls; args: string };

export type Reply =
  { value: unknown } | { refusal: string } | { crash: string } | { unloaded: string } | { progress: string };
