/** Linters, type checkers and coverage tools: which of them a check runs, and what silences each. */
import { basename } from "../util/path.ts";
import { codeOf } from "./blocks.ts";
import { type Reached, runsTask } from "./reach.ts";
import { isRunner } from "./runners/table.ts";

interface Tool {
  /** A word of its command. */
  readonly words: RegExp;
  readonly silenced: RegExp;
  /** What silences it in code, and means nothing in a comment or a string. */
  readonly loosened?: RegExp;
  /** What silences it only if nothing else on the line changed. */
  readonly bypassed?: RegExp;
  /** It runs the code, and does not only read it. */
  readonly runsCode?: true;
}

const TOOLS: Readonly<Record<string, Tool>> = {
  "the type checker": {
    words: /^(tsc|tsgo|vue-tsc|svelte-check)$/,
    silenced: /@ts-(ignore|nocheck|expect-error)/,
    loosened: /\bas (any|never|unknown as)\b|(:\s*|<)any\b(?! +[a-z])/,
    bypassed: /(?<=[\w)\]])!(?!=)| as [\w.<>[\] |]+/g,
  },
  ESLint: {
    words: /^(eslint|oxlint|xo|standard)$/,
    silenced: /(es|ox)lint-disable|\/\*\s*(eslint\s|globals?\s|exported\s)/,
  },
  Biome: { words: /^biome$/, silenced: /biome-ignore/ },
  Prettier: { words: /^prettier$/, silenced: /prettier-ignore/ },
  "Deno's linter": {
    words: /^deno (lint|fmt|check)$/,
    silenced: /deno-(lint|fmt)-ignore|@ts-(ignore|nocheck|expect-error)/,
  },
  "the Python linter": {
    words: /^(ruff|flake8|pylint|black|bandit)$/,
    silenced: /#.*\b(noqa|nosec|pylint: *disable|fmt: *(off|skip))\b/i,
  },
  "the Python type checker": {
    words: /^(mypy|(based)?pyright|ty|pyre)$/,
    silenced: /#\s*(type|pyright|mypy|ty): *(ignore|basic|disable)|\bcast\(\s*(typing\.)?Any\b|\bno_type_check\b/,
  },
  "the Rust linter": { words: /^cargo (clippy|check|build)$/, silenced: /#!?\[(allow|expect)\(/ },
  "the Go linter": {
    words: /^(golangci-lint|staticcheck|go vet)$/,
    silenced: /\/\/\s*(nolint|lint:(file-)?ignore)|\/\/go:build ignore/,
  },
  ShellCheck: { words: /^shellcheck$/, silenced: /#\s*shellcheck disable/ },
  RuboCop: { words: /^rubocop$/, silenced: /rubocop:(disable|todo)/ },
  PHPStan: { words: /^(phpstan|psalm|phpcs)$/, silenced: /@(phpstan-ignore|psalm-suppress)|phpcs:(ignore|disable)/ },
  "the compiler": { words: /^-Werror/, silenced: /#\s*pragma (GCC|clang) diagnostic ignored/ },
  coverage: {
    words: /^(c8|nyc|coverage|--(experimental-test-)?cov(erage)?\b.*)$/,
    silenced: /\b(c8|v8|istanbul) ignore|node:coverage (ignore|disable)|pragma: *no *(cover|branch)/,
    runsCode: true,
  },
};

export function silences({ silenced, loosened }: Tool, line: string): boolean {
  return silenced.test(line) ||
    (loosened?.test(line) === true && !/^\s*\*/.test(line) && loosened.test(codeOf(line, "js")));
}

function runs({ words }: Tool, command: readonly string[]): boolean {
  const names = command.map((word) => word.startsWith("-") ? word : basename(word).replace(/\.[cm]?js$/, ""));
  return names.some((name, i) => words.test(name) || words.test(`${name} ${names[i + 1]}`));
}

/** The tools that the checks run. Coverage is often turned on by config, where `settings` shows it. */
export function toolsRun({ commands }: Reached, settings: string): (Tool & { name: string })[] {
  const all = /coverageThreshold|thresholds|--cov\b|fail.under/.test(settings) ? [...commands, ["coverage"]] : commands;
  return Object.entries(TOOLS).filter(([, tool]) => all.some((command) => runs(tool, command))).map(([name, tool]) => ({
    ...tool,
    name,
  }));
}

/** Whether the checks only read the code. To such checks, a test is source like any other. */
export function onlyReads({ commands }: Reached): boolean {
  const reads = (command: readonly string[]): boolean =>
    Object.values(TOOLS).some((tool) => !tool.runsCode && runs(tool, command));
  return commands.some(reads) &&
    commands.every((command) => !isRunner(command) && (reads(command) || runsTask(command) || command[0] === "cd"));
}
