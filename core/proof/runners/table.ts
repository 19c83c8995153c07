/** The test runners: how each is started, and how its output is read. */
import { basename } from "../../util/path.ts";
import { readCargo } from "./cargo.ts";
import { readDeno } from "./deno.ts";
import { readGo, readGoJson } from "./go.ts";
import { readJest } from "./jest.ts";
import { readPrintedJunit } from "./junit.ts";
import { readMocha } from "./mocha.ts";
import { readNodeSpec } from "./node.ts";
import { readPhpunit } from "./phpunit.ts";
import { readPytest } from "./pytest.ts";
import { readRspec } from "./rspec.ts";
import type { Run } from "./run.ts";
import { readTap } from "./tap.ts";
import { readUnittest } from "./unittest.ts";
import { readVitest } from "./vitest.ts";

type Row = {
  /** Matches the words of a command that starts it, joined by spaces, with the program's folder left off. */
  readonly command?: RegExp;
  /** Output that has none of these is not read, which saves a pass over its lines. */
  readonly signs: readonly string[];
  readonly read: (lines: readonly string[]) => Run[];
};

export const RUNNERS: readonly Row[] = [
  { command: /^(?:node|tsx) (?:.* )?--test(?: |$)/, signs: ["ℹ tests ", "✔ ", "✖ "], read: readNodeSpec },
  { command: /^(?:tap|tape|bats)(?: |$)/, signs: ["TAP version ", "1.."], read: readTap },
  { signs: ["</testsuites>"], read: readPrintedJunit },
  { command: /^jest(?: |$)/, signs: ["PASS ", "FAIL ", "Test Suites: ", "No tests found", "●"], read: readJest },
  { command: /^vitest(?: |$)/, signs: [" RUN  v", " Test Files  "], read: readVitest },
  { command: /^_?mocha(?: |$)/, signs: [" passing (", "No test files found"], read: readMocha },
  { command: /^deno (?:-\S+ )*test(?: |$)/, signs: [" from ", " passed", "No test modules"], read: readDeno },
  { command: /^py\.?test(?:-3)?(?: |$)/, signs: [" in ", "test session starts", "%]"], read: readPytest },
  { command: /^unittest(?: |$)/, signs: ["Ran ", " ..."], read: readUnittest },
  { command: /^go (?:-C \S+ )?test(?: |$)/, signs: ["ok  \t", "FAIL\t", "?   \t", "=== RUN"], read: readGo },
  { signs: ['"Action":"output"'], read: readGoJson },
  { command: /^cargo (?:[+-]\S+ )*(?:test|t)(?: |$)/, signs: ["running ", "could not compile"], read: readCargo },
  { command: /^rspec(?: |$)/, signs: ["Finished in "], read: readRspec },
  { command: /^phpunit(?: |$)/, signs: ["PHPUnit "], read: readPhpunit },
];

/** Programs that run another, which one of their later words names. */
const LAUNCHER =
  /^(?:npx|bunx|pnpx|c8|nyc|env|cross-env|php|node|yarn|pnpm|npm exec|bundle exec|(?:uv|poetry|pipenv|pdm|hatch|coverage) run|(?:python|pypy)[\d.]*)(?= )/;
const MOST_LAUNCHERS = 5;

export function isRunner(words: readonly string[]): boolean {
  let rest = words;
  for (let depth = 0; depth < MOST_LAUNCHERS && rest.length > 0; depth++) {
    const program = basename(rest[0]!).replace(/\.(?:[cm]?js|phar)$|(?<=.)@.*$/, "");
    const command = [program, ...rest.slice(1)].join(" ");
    if (RUNNERS.some((row) => row.command?.test(command))) return true;
    const launcher = LAUNCHER.exec(command)?.[0];
    if (!launcher) return false;
    const later = rest.slice(launcher.split(" ").length);
    const next = later.findIndex((word, at) => !/^-|^\w+=|^exec$/.test(word) && !/^-[WXr]$/.test(later[at - 1] ?? ""));
    rest = next < 0 ? [] : later.slice(next);
  }
  return false;
}
