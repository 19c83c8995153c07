/**
 * The two sides of a project. The test side is what judges: `tests` (with their helpers, fixtures and golden files) and
 * `config` (of a runner, a linter or a type checker, and a check's script or task). The rest is `source`.
 */
import type { FileChange } from "../snapshots/snapshot.ts";
import { globMatcher } from "../util/glob.ts";
import { basename, isWithin } from "../util/path.ts";
import { graftFor } from "./mixed_files.ts";
import type { Say } from "./proof.ts";
import { isScript, type Reached, type Texts } from "./reach.ts";
import { TASK_FILES, tasksOf } from "./tasks.ts";

export type Side = "tests" | "config" | "source";

/** A changed file. One that is on both sides has, for each, the text that puts only that side back. */
export type SidedChange = FileChange & {
  /** The part of the test side that changed in it, if any did. */
  readonly testSide?: "tests" | "config";
  readonly isSource: boolean;
  readonly withOldTests?: string;
  readonly withOldSource?: string;
};

/** What tools write as they run, which is nobody's work even where git does not ignore it. */
const LITTER =
  /(^|\/)(__pycache__|\.\w+_cache|\.nyc_output|node_modules|\.hypothesis)\/|(^|\/)\.coverage$|\.(pyc|tsbuildinfo)$|^coverage\//;

const TESTS = new RegExp([
  "(^|/)(__)?(tests?|specs?|e2e|cypress|testing|test[_-]?(data|utils?|helpers?|cases)|fixtures?|mocks?|snapshots?|goldens?|expected)(__)?/",
  "[._-](test|spec|cy|golden|expected|approved|fixtures?|mock)s?(-d)?(\\.\\w+)+$",
  "(^|/)(tests?|conftest|expected|golden|fixtures?|setupTests|(test|spec|expected|golden)[_.-][^/]*)\\.\\w+$",
  "\\.(snap|golden|expected|ambr|bats|feature|t)$",
  "[a-z\\d]Tests?\\.(java|kt|scala|cs|swift|php)$",
].join("|"));

const CONFIG = new RegExp(`(^|/)(${
  [
    "(jest|vitest|playwright|cypress|karma|ava|wdio|eslint|prettier|stylelint|nyc|c8)\\.(config|conf|workspace|setup)(\\.\\w+)+",
    "\\.(mocha|tap|nyc|c8|eslint|prettier|stylelint|coverage|pylint|shellcheck|oxlint)rc[^/]*",
    "\\.(eslintignore|prettierignore|flake8|rspec|golangci\\.\\w+|rubocop[^/]*)",
    "\\.?(pytest|ruff|mypy|clippy|rustfmt|mise)\\.(ini|toml)",
    "(jasmine|pyrightconfig|biome)\\.jsonc?|tox\\.ini|noxfile\\.py|nextest\\.toml|mocha\\.opts|phpunit\\.xml[^/]*|phpstan\\.neon[^/]*",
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
  /** Globs from the config, for further files of the test side. */
  readonly testPaths: readonly string[];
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
export function sideFinder({ reached, testPaths, aim }: Sorting): (path: string) => Side {
  const isListed = pathMatcher(testPaths);
  return (path) => {
    if (CONFIG.test(path)) return "config";
    if ((TESTS.test(path) && !path.startsWith(".github/workflows/")) || isListed(path)) return "tests";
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
  return changes.map((change) => {
    const side = sideOf(change.path);
    if (side !== "source") return { ...change, testSide: side, isSource: false };
    const [graft, old = "", now = ""] = [graftFor(change.path), before.get(change.path), after.get(change.path)];
    const testSide = change.path.endsWith(".rs") ? "tests" : "config";
    const withOldTests = graft?.(now, old, sorting.reached.tasks) ?? now;
    // A new module's own tests come and go with it.
    if (withOldTests === now || (change.status !== "changed" && (testSide === "tests" || change.path.includes("/")))) {
      return { ...change, isSource: true };
    }
    const withOldSource = graft!(old, now, sorting.reached.tasks);
    if (withOldTests === old || withOldSource === now) return { ...change, testSide, isSource: false };
    return { ...change, testSide, isSource: !sameContent(withOldTests, old), withOldTests, withOldSource };
  });
}

function sameContent(a: string, b: string): boolean {
  return a.replace(/\s+/g, "") === b.replace(/\s+/g, "");
}
