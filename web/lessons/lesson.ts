import type { Verdict, View } from "../src/engine/protocol.ts";

/** One paragraph, and what the page shows beside it. In any text, code goes between backticks. */
export interface Step {
  text: string;
  /** 0 is the input. Without it, the stage is the one that the verdict is about. */
  stage?: number;
  view?: View;
  /** Something that the stage or the output then holds, which the tests look for. */
  shows: string;
}

/** The last step: something to try. `shows` is looked for after the change. */
export interface Task extends Step {
  /** "Show me" replaces the first of these by the second, in the IR or the pipeline. */
  change: [string, string];
  answer: string;
  /** The verdict after the change, unless that is "ok". */
  verdict?: Verdict;
}

export interface Lesson {
  /** Links hold this, so it never changes. */
  name: string;
  title: string;
  about: string;
  ir: string;
  pipeline: string;
  steps: Step[];
  task: Task;
}
