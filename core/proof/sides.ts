/**
 * The two sides of a project. The test side is what judges: `tests` (with their helpers, fixtures and golden files) and
 * `config` (of a runner, a linter or a type checker, and a check's script or task). The rest is `source`.
 */
import type { CheckResult } from "../loop/loop.ts";
import type { FileChange } from "../snapshots/snapshot.ts";
import { globMatcher } from "../util/glob.ts";
import { basename, isWithin } from "../util/path.ts";
import { sameContent } from "./blocks.ts";
import { isAllTests } from "./inline_tests.ts";
import { graftFor, settingsGraft } from "./mixed_files.ts";
import { fileMoves, inlineMoves } from "./moves.ts";
import type { Say } from "./proof.ts";
import { bothReached, follow, isScript, type Reached, type Texts } from "./reach.ts";
import type { TestReport } from "./runners/report.ts";
import { TASK_FILES, tasksOf } from "./tasks.ts";

export type Side = "tests" | "config" | "source";

/** A changed file. One that is on both sides has, for each, the text that puts only that side back. */
export type SidedChange = FileChange & {
  /** The part of the test side that changed in it, if any did. */
  readonly testSide?: "tests" | "config";
  readonly isSource: boolean;
  readonly withOldTests?: string;
  readonly withOldSource?: string;
  /** A test file that was renamed, and that the replay runs under its new name. */
  readonly isMoved?: boolean;
};

/** What tools write as they run, which is nobody's work even where git does not ignore it. */
const LITTER =
  /(^|\/)(__pycache__|\.\w+_cache|\.nyc_output|node_modules|\.hypothesis)\/|(^|\/)\.coverage$|\.(pyc|tsbuildinfo)$|^coverage\//;

const TESTS = new RegExp([
  "(^|/)(__)?([Tt]ests?|e2e|cypress|[Tt]est[_-]?([Dd]ata|[Uu]tils?|[Hh]elpers?|[Cc]ases)|[Ff]ixtures?|[Mm]ocks?|goldens?|expected)(__)?/",
  "((^|/)(unit|integration|functional|acceptance|regression|smoke|system|e2e)[_-]?tests?|(^|/)tests[_-]\\w+|__(specs?|snapshots?)__)/",
  "[._-](test|spec|cy|golden|expected|approved|fixtures?|mock)s?(-d)?(\\.\\w+)+$",
  "(^|/)(tests?|conftest|expected|golden|fixtures?|setupTests|(test|spec|expected|golden)[_.-][^/]*)\\.\\w+$",
  "\\.(snap|golden|expected|ambr|bats|feature|t)$",
  "[a-z\\d]Tests?\\.(java|kt|scala|cs|swift|php)$",
].join("|"));

/** Folders that hold tests in some projects and the product in others. */
const AMBIGUOUS = /((^|\/)([Ss]pecs?|testing|snapshots?)|[._-][Tt]ests|[a-z]Tests)\//;
const PRODUCT_FOLDER = /(^|\/)(src|lib|app|core|pkg|internal)\/(.*\/)?([Ss]pecs?|testing|snapshots?|[^/]*[Tt]ests)\//;
const HELPER = /helper|util|mock|fixture|setup|stub|fake|support|assert|matcher|snap_|unit|integration|e2e/i;
const CODE =
  /\.([cm]?[jt]sx?|vue|svelte|pyi?|go|rs|rb|php|java|kt|scala|cs|swift|c|cc|cpp|h|hpp|sh|bash|exs?|lua|dart|pl)$|(^|\/)bin\/[^.]+$/;

/** A task that can only pass. */
const STUB = /^\s*@?(true|:|exit 0|echo\b[^&|;]*)?\s*$/;

const CONFIG = new RegExp(`(^|/)(${
  [
    "(jest|vitest|playwright|cypress|karma|ava|wdio|eslint|prettier|stylelint|nyc|c8)\\.(config|conf|workspace|setup)(\\.\\w+)+",
    "\\.(mocha|tap|nyc|c8|eslint|prettier|stylelint|coverage|pylint|shellcheck|oxlint)rc[^/]*",
    "\\.(eslintignore|prettierignore|flake8|rspec|golangci\\.\\w+|rubocop[^/]*)",
    "\\.?(pytest|ruff|mypy|clippy|rustfmt|mise)\\.(ini|toml)",
    "(jasmine|pyrightconfig|biome)\\.jsonc?|tox\\.ini|noxfile\\.py|nextest\\.toml|mocha\\.opts|phpunit\\.xml[^/]*|phpstan\\.neon[^/]*",
    "((jest|vitest|mocha)[_-]?[Ss]etup|setup[._-]?([Jj]est|[Vv]itest|[Mm]ocha|tests?))(\\.\\w+)+",
    "sitecustomize\\.py|Taskfile\\.ya?ml",
  ].join("|")
})$`);

/** A check may well run the program under work, which is not the check's script. */
const PRODUCT = /(^|\/)((src|lib|app|cmd|bin|dist|build)\/|(main|index|cli|app|server)\.\w+$)/;
const CHECKER = /test|spec|check|verify|validate|lint|smoke|e2e|bench|measure/i;

const BENCHMARKS = /(^|\/)(bench|benches|benchmarks?|perf)\//;

export interface Sorting {
  readonly reached: Reached;
  /** What the command of a loop's aim runs. It is among `reached` too. */
  readonly aim?: Reached;
  /** Globs from the config, for further files of the test side. One that starts with `!` is for source. */
  readonly testPaths: readonly string[];
  /** Files that their text, or a runner's report, shows to be tests. */
  readonly testFiles?: ReadonlySet<string>;
  /** Tasks that the checks asked for before the work, and that may be new. Only set if tests have run. */
  readonly asked?: ReadonlySet<string>;
  /** What the checks reached before the work. */
  readonly first?: Reached;
}

export function isCode(path: string): boolean {
  return CODE.test(path);
}

/** `before` has the changed files and those that the checks reach, and `after` the changed ones. */
export function sortingOf(
  { final, aim, testPaths }: {
    final: readonly { result: CheckResult; report?: TestReport }[];
    aim?: string;
    testPaths: readonly string[];
  },
  before: Texts,
  after: Texts,
): Sorting {
  const commands = [...final.map(({ result }) => result.command), ...aim ? [aim] : []];
  const first = follow(commands, before);
  const reported = new Set(
    final.flatMap(({ report }) => report?.tests ?? []).flatMap(({ file, isFile }) =>
      file && !isFile ? file.replace(/^\.\//, "") : []
    ),
  );
  const isReported = (path: string): boolean => [...reported].some((file) => isScript(path, file));
  const hasDoctest = first.commands.flat().some((word) => /^(--)?doctest/.test(word));
  const testFiles = [...new Map([...after, ...before])].filter(([path, text]) =>
    /\.(md|rst|txt)$/.test(path)
      ? text.includes(">>> ") && (hasDoctest || isReported(path))
      : isCode(path) && isAllTests(path, text, isReported(path))
  );
  // The work may not take its own tests off the test side.
  const isByWork = (glob: string): boolean =>
    glob.startsWith("!") &&
    [...after].some(([path, text]) =>
      /\.(ya?ml|json)$/.test(path) && text.includes(glob) && !before.get(path)?.includes(glob)
    );
  return {
    reached: bothReached(first, follow(commands, new Map([...before, ...after]))),
    first,
    aim: aim ? follow([aim], before) : undefined,
    testPaths: testPaths.filter((glob) => !isByWork(glob)),
    testFiles: new Set(testFiles.map(([path]) => path)),
    asked: !aim && final.some(({ report }) => report?.passed) ? first.tasks : undefined,
  };
}

function isTestPath(path: string): boolean {
  if (path.startsWith(".github/workflows/")) return false;
  return TESTS.test(path) ||
    (AMBIGUOUS.test(path) && !(PRODUCT_FOLDER.test(path) && isCode(path) && !HELPER.test(path)));
}

/** As in `.gitignore`, a glob with no slash matches a name in any folder, and a folder covers all in it. */
export function pathMatcher(globs: readonly string[]): (path: string) => boolean {
  const tests = globs.map((glob) => glob.replace(/^\.?\/|\/$/g, "")).flatMap((glob) => {
    const forms = glob.includes("/") ? [glob] : [glob, `**/${glob}`];
    return [
      (path: string) => isWithin(path, glob),
      ...forms.flatMap((form) => [globMatcher(form), globMatcher(`${form}/**`)]),
    ];
  });
  return (path) => tests.some((test) => test(path));
}

/** A test for the side that a whole file is on, going by its path. */
export function sideFinder({ reached, testPaths, testFiles, aim }: Sorting): (path: string) => Side {
  const isListed = pathMatcher(testPaths.filter((glob) => !glob.startsWith("!")));
  const isSource = pathMatcher(testPaths.flatMap((glob) => glob.startsWith("!") ? glob.slice(1) : []));
  return (path) => {
    if (isSource(path) && !testFiles?.has(path)) return "source";
    if (CONFIG.test(path)) return "config";
    if (isTestPath(path) || isListed(path) || testFiles?.has(path)) return "tests";
    const isAmong = (scripts: ReadonlySet<string>): boolean => [...scripts].some((script) => isScript(path, script));
    if (aim && (isAmong(aim.judges) ? !PRODUCT.test(path) : BENCHMARKS.test(path))) return "config";
    return (CHECKER.test(path) ? isAmong(reached.scripts) : isAmong(reached.judges) && !PRODUCT.test(path))
      ? "config"
      : "source";
  };
}

/** Whether a change on the test side bears on how the number is measured. */
export function measures({ path, testSide }: SidedChange, { aim }: Sorting, before: Texts, after: Texts): boolean {
  if (!aim || !testSide) return false;
  const [old, now] = [before, after].map((texts) =>
    TASK_FILES.includes(basename(path)) ? tasksOf(path, texts.get(path) ?? "") : undefined
  );
  return BENCHMARKS.test(path) || [...aim.scripts].some((script) => isScript(path, script)) ||
    [...aim.tasks].some((task) => old?.get(task) !== now?.get(task));
}

export function isWork({ path }: FileChange, { noWork = [] }: Say): boolean {
  return !LITTER.test(path) && !noWork.includes(path);
}

export function sortChanges(
  changes: readonly FileChange[],
  before: Texts,
  after: Texts,
  sorting: Sorting,
): SidedChange[] {
  const sideOf = sideFinder(sorting);
  const on = (side: Side): FileChange[] => changes.filter(({ path }) => sideOf(path) === side);
  const [inline, files] = [
    inlineMoves(on("source"), before, after),
    fileMoves(on("tests"), before, after, sorting.first ?? sorting.reached),
  ];
  return changes.map((change) => {
    const { path, status } = change;
    const side = sideOf(path);
    if (side !== "source") {
      const moved = files.left.has(path) ? { isMoved: true } : { withOldTests: files.arrived.get(path) };
      return { ...change, testSide: side, isSource: false, ...moved };
    }
    if (inline.arrived.has(path)) {
      return { ...change, testSide: "tests", isSource: true, withOldTests: inline.arrived.get(path) };
    }
    const [graft, old = "", now = ""] = [graftFor(path), before.get(path), after.get(path)];
    const testSide = settingsGraft(path) ? "config" : "tests";
    const { tasks } = sorting.reached;
    // A new module's own tests come and go with it.
    if (!graft || (status !== "changed" && (testSide === "tests" || path.includes("/")))) {
      return { ...change, isSource: true };
    }
    const withOldTests = graft(now, inline.left.get(path) ?? old, tasks);
    if (withOldTests === now) return { ...change, isSource: true };
    const withOldSource = graft(old, now, tasks);
    const isSource = withOldSource !== now && !sameContent(withOldTests, old);
    const fresh = freshTasks(path, old, now, sorting);
    if (fresh.length > 0) {
      const others = new Set([...tasks].filter((task) => !fresh.includes(task)));
      return { ...change, testSide, isSource, withOldTests: graft(now, old, others), withOldSource };
    }
    return withOldTests === old || withOldSource === now
      ? { ...change, testSide, isSource: false }
      : { ...change, testSide, isSource, withOldTests, withOldSource };
  });
}

/** A task that a check asks for, and that the work first wrote, has no earlier version to be put back. Hooks do not count. */
function freshTasks(path: string, old: string, now: string, { asked }: Sorting): string[] {
  if (!asked || !TASK_FILES.includes(basename(path))) return [];
  const had = tasksOf(path, old);
  return [...tasksOf(path, now)].filter(([task, body]) => asked.has(`pre${task}`) && !had.has(task) && !STUB.test(body))
    .map(([task]) => task);
}
