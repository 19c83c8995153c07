/** What one run of a check says about its tests. */

export type TestResult = {
  /** With its suites and without its file. It is the same from run to run: no durations or ordinals. */
  readonly name: string;
  /** Todo, expected to fail, ignored and pending all count as skipped. */
  readonly status: "passed" | "failed" | "skipped";
  /** As the runner gave it. For Go it is the package. */
  readonly file?: string;
  readonly line?: number;
  /** Of a failure: the assertion's text and diff, without stack frames. */
  readonly message?: string;
  /** No test, but a file or package that failed to load, or that was counted as a passing test though it has none. */
  readonly isFile?: boolean;
};

export type TestReport = {
  readonly runners: readonly string[];
  /** Those that the output names. */
  readonly tests: readonly TestResult[];
  /** The counts are of real tests, not suites or files, and are summed over all runs in the output. */
  readonly passed: number;
  readonly failed: number;
  readonly skipped: number;
  /** Every test is in `tests`. */
  readonly namesAll: boolean;
  /** The counts are known. They are not for `go test` without `-v`, or for a run that was cut off. */
  readonly counted: boolean;
  /** Every runner that began also reached its end. */
  readonly finished: boolean;
  /** The Go packages whose tests ran. */
  readonly packages?: readonly string[];
};
