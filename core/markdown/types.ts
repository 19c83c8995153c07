/** What reading Markdown gives. Nothing is imported here, so these can be named without loading the lexer. */

/** What a plan says. */
export type PlanParts = {
  readonly goal: string;
  readonly steps: readonly string[];
  readonly files: readonly string[];
  readonly tests: readonly string[];
  readonly risks: readonly string[];
  /** The test files whose expectations will change. */
  readonly changing?: readonly string[];
};

/** A plan as read from its text. `ticked` counts steps from 1. */
export type ReadPlan = {
  goal: string;
  steps: string[];
  ticked: number[];
  files: string[];
  tests: string[];
  risks: string[];
  changing: string[];
  /** The commands among its tests that are not run. */
  passedOver: string[];
};

/** A step, by what survives an edit of the file: its text, and which of the steps with that text it is, from 1. */
export type StepName = { readonly text: string; readonly occurrence: number };

/** How a stretch of text is drawn. */
export type Style = "heading" | "bold" | "italic" | "code" | "muted" | "link";
/** A stretch of text in one style. */
export type StyledText = { text: string; style?: Style };

/** A line for a terminal. Its spans hold its own margin and bullet; `indent` starts the rows that it wraps onto. */
export type Line = { indent: string; spans: StyledText[] };
