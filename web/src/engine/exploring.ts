// The calls that look into the last triage, and the JSON of package explore.

/** A line and a column, from 1, in a stage or in the input as it was given. */
export interface Place {
  stage: number;
  line: number;
  column: number;
}

export interface Trail {
  op: string;
  /** How many ops of each stage belong to it. */
  counts: number[];
  /** Their lines, for each stage that was asked for. */
  lines: number[][];
}

export interface Snapshot {
  text: string;
  touched: number[];
  retired: number[];
}

export interface Rewrite {
  index: number;
  count: number;
  /** Empty for the last step, which is the end of the pass. */
  pattern: string;
  op: string;
  before: Snapshot;
  after: Snapshot;
}

export interface Proposal {
  name: string;
  removes?: string[];
  adds?: string[];
  /** Other passes that give the same IR. */
  alike?: string[];
  pipeline?: string;
}

export interface Advice {
  passes: Proposal[] | null;
  pipeline?: string;
  /** The pass at which the pipeline stops, which the proposals replace along with the rest. */
  dropped?: string;
  obstacle?: string;
}

export interface Graph {
  functions: string[];
  function: string;
  nodes: { text: string[]; line: number }[] | null;
  edges: { from: number; to: number; nested: boolean }[] | null;
  tooLarge: boolean;
}

export interface Description {
  name: string;
  signature: string;
  generic: string;
}

export interface ExploringCalls {
  follow(args: { place: Place; shown: number[] }): Trail | null;
  /** Returns a line of the same text, or 0. */
  definition(args: { place: Place; name: string }): number;
  describe(args: { place: Place; name: string }): Description | null;
  rewrite(args: { stage: number; index: number }): Rewrite;
  next(args: object): Advice;
  lower(args: object): Advice;
  /** Counts each stage's ops by dialect. */
  census(args: object): Record<string, number>[];
  graph(args: { stage: number; name: string; dataFlow: boolean }): Graph;
  /** Lists a dialect's ops, or the dialects if the name is empty. This and the next need no triage. */
  ops(args: { name: string }): string[] | null;
  /** Lists the passes, each with its options. */
  passes(args: object): Record<string, string[] | null>;
}
