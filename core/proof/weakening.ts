/** Whether passing checks still mean what they meant at the baseline: the tests, the scripts that run them, and config. */
import { classifyCommand } from "../bash/classify.ts";
import { fillUnknown } from "../bash/unknown.ts";
import type { FileChange } from "../snapshots/snapshot.ts";
import { basename, dirname, join } from "../util/path.ts";
import { isRecord } from "../util/schema.ts";
import { sameJson } from "../util/text.ts";
import { holdsTests, isTestFile, testsLost } from "./test_files.ts";

/** The text of files at one moment, by their path from the project's root. */
export type Texts = ReadonlyMap<string, string>;

const TASK_FILE = /^(package\.json|deno\.json|composer\.json|(GNU)?[Mm]akefile|[Jj]ustfile)$/;
const TASK_RUNNER =
  /^(npm|pnpm|yarn|bun|node|deno|composer|turbo|nx|lerna|run-[sp]|npm-run-all|concurrently|make|just)$/;
const INTERPRETER = /^(bash|sh|zsh|dash|source|\.|node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl|php)$/;
const SHELL = /^(bash|sh|zsh|dash|source|\.)$/;
/** A check may well run the program under work, which is not the check's script. */
const PRODUCT = /(^|\/)((src|lib|app|cmd|dist|build)\/|(main|index|cli|app|server)\.\w+$)/;
const CHECKER = /test|spec|check|verify|lint|smoke|e2e|\.(ba)?sh$/i;
/** Tests in languages that are not read. Any line that one loses may have mattered. */
const OTHER_TESTS =
  /((^|\/)(tests?|spec)\/.*|[._-](test|spec)s?|Tests?)\.(sh|bats|rb|php|java|kt|scala|cs|swift|exs|c|cc|cpp|lua|dart)$/;

/** Config that is all about running tests. */
const RUNNER_CONFIG = new RegExp(
  "^((jest|vitest|playwright|cypress|karma|ava|wdio)\\.(config|conf|workspace|setup)\\.\\w+|\\.(mocharc|taprc|nycrc|c8rc).*|" +
    "jasmine\\.json|\\.?pytest\\.(ini|toml)|tox\\.ini|noxfile\\.py|\\.coveragerc|nextest\\.toml|phpunit\\.xml.*|\\.rspec|sitecustomize\\.py)$",
);

/** Config that matters only if a check runs its tool. */
const TOOL_CONFIG: readonly (readonly [tool: RegExp, file: RegExp])[] = [
  [/^(tsc|tsgo|vue-tsc)$/, /^tsconfig.*\.json$/],
  [/^eslint$/, /^(eslint\.config\.\w+|\.eslintrc.*|\.eslintignore)$/],
  [/^biome$/, /^biome\.jsonc?$/],
  [/^(ruff|mypy|flake8|pyright)$/, /^(\.?ruff\.toml|\.?mypy\.ini|\.flake8|pyrightconfig\.json)$/],
  [/^golangci-lint$/, /^\.golangci\./],
  [/^(task|mise)$/, /^(Taskfile\.ya?ml|\.?mise\.toml)$/],
];

/** Files that hold other things as well, with the part of each that is about tests. */
const SHARED_CONFIG: readonly (readonly [file: RegExp, part: (text: string) => unknown])[] = [
  [/^package\.json$/, (text) => ["jest", "mocha", "ava", "tap", "c8", "nyc"].map((key) => json(text)[key])],
  [/^deno\.json$/, (text) => [json(text).test, json(text).exclude]],
  [/^bunfig\.toml$/, (text) => sections(text, /^test/)],
  [/^vite\.config\.\w+$/, (text) => /\btest\s*:[^]*/.exec(text)?.[0].replace(/\s+/g, "")],
  [/^\.npmrc$/, (text) => text.match(/^\s*(script-shell|ignore-scripts|node-options|if-present)\b.*/gm) ?? undefined],
  [/^(pyproject\.toml|setup\.cfg)$/, (text) => sections(text, /pytest|tox|coverage/)],
  [
    /^conftest\.py$/,
    (text) =>
      text.match(
        /collect_ignore.*|def pytest_(collect|ignore|runtest|session|pyfunc)\w*[^]*?(?=\n\S|$)|\b(skip|xfail|_?exit)\b.*/g,
      ) ?? undefined,
  ],
  [
    /^Cargo\.toml$/,
    (text) =>
      text.match(
        /^\s*((doc)?test|autotests|harness)\s*=\s*false|^\s*(default-members|exclude|required-features)\b.*/gm,
      ) ?? undefined,
  ],
  [/^config\.toml$/, (text) => text.match(/^\s*runner\s*=.*/gm) ?? undefined],
];

function json(text: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(text);
    return isRecord(value) ? value : {};
  } catch {
    return {};
  }
}

/** The sections of an INI or TOML file whose names match, without comments and spacing. */
function sections(text: string, name: RegExp): string[] {
  const all = text.replace(/^\s*[#;].*/gm, "").split(/^\[+(?=[\w.:"-]+\]+\s*$)/m).slice(1);
  return all.filter((section) => name.test(section.split("]")[0]!)).map((section) => section.replace(/\s+/g, ""));
}

/** A file's tasks: for each name, the commands that it runs. A rule's prerequisites become a call of its runner. */
function tasksOf(path: string, text = ""): Map<string, string> {
  if (path.endsWith(".json")) {
    const tasks = json(text).scripts ?? json(text).tasks;
    return new Map(
      Object.entries(isRecord(tasks) ? tasks : {}).map((
        [name, body],
      ) => [name, typeof body === "string" ? body : JSON.stringify(body)]),
    );
  }
  const rules = [...text.replaceAll("\r", "").matchAll(/^@?(\w[\w./-]*)[^:=\n]*:(?!=)(.*)((?:\n+[ \t].*)*)/gm)];
  const expand = (body: string): string =>
    body.replace(
      /\$[({](\w+)[)}]/g,
      (_, name) => new RegExp(`^${name}\\s*[:?]?=(.*)`, "m").exec(text)?.[1]?.trim() ?? name,
    );
  const tasks = new Map(
    rules.map(([, name, needs, recipe]) => [name!, expand(`make - ${needs}${recipe!.replace(/^\s+[@-]*/gm, "\n")}`)]),
  );
  return rules[0] ? tasks.set("(default)", `make ${rules[0][1]}`) : tasks;
}

/** The files whose text, before and after, `findWeakening` needs. `folder` is where the checks run. */
export function filesToRead(changes: readonly FileChange[], folder: string): string[] {
  const folders = new Set(["."]);
  for (const start of [folder, ...changes.map(({ path }) => dirname(path))]) {
    for (let each = start; !folders.has(each); each = dirname(each)) folders.add(each);
  }
  const relevant = (path: string): boolean =>
    isTestFile(path) || path.endsWith(".snap") || OTHER_TESTS.test(path) || TASK_FILE.test(basename(path)) ||
    SHARED_CONFIG.some(([file]) => file.test(basename(path)));
  const taskFiles = [...folders].flatMap((each) =>
    ["package.json", "deno.json", "Makefile", "justfile"].map((name) => join(each, name))
  );
  return [...new Set([...changes.map(({ path }) => path).filter(relevant), ...taskFiles])];
}

interface Reached {
  readonly programs: Set<string>;
  readonly tasks: Set<string>;
  readonly scripts: Set<string>;
}

/** All that the checks run, followed through the task files as they were at the baseline. */
function follow(commands: readonly string[], before: Texts): Reached {
  const reached: Reached = { programs: new Set(), tasks: new Set(), scripts: new Set() };
  const tasks = [...before].filter(([path]) => TASK_FILE.test(basename(path))).flatMap((
    [path, text],
  ) => [...tasksOf(path, text)]);
  const pending = new Set(commands);
  const addTask = (word: string): void => {
    const name = word === "t" ? "test" : word.replace(/^npm:/, "");
    for (const each of [name, `pre${name}`, `post${name}`]) reached.tasks.add(each);
    for (const [other, body] of tasks) {
      if (name.endsWith("*") && other.startsWith(name.replace(/\*+$/, ""))) reached.tasks.add(other);
      if (reached.tasks.has(other)) pending.add(body);
    }
  };
  const addScript = (script: string): void => {
    reached.scripts.add(script);
    for (const [path, text] of before) {
      if (isScript(path, script) && (/\.(ba)?sh$|^[^.]*$/.test(basename(path)))) pending.add(text);
    }
  };
  for (const command of pending) {
    const { parts } = classifyCommand(command, { cwd: "/project", home: "/home", tempDir: "/tmp" });
    for (const [program = "", ...args] of parts.flatMap(({ forms }) => forms)) {
      const name = basename(program);
      const operands = args.filter((arg) => !arg.startsWith("-"));
      reached.programs.add(name);
      if (TASK_RUNNER.test(name) && (name !== "node" || args.includes("--run"))) {
        (args.length === 0 ? ["(default)"] : operands).forEach(addTask);
      }
      const scripts = program.includes("/") ? [program] : [];
      if (INTERPRETER.test(name) && !args.includes("-m")) {
        scripts.push(
          ...operands.filter((operand) => SHELL.test(name) ? !/\s/.test(operand) : operand.includes(".")).slice(0, 1),
        );
      }
      // Of `"$(dirname "$0")/unit.sh"`, only the end is known.
      scripts.forEach((script) => addScript(fillUnknown(script, "\0").replace(/^(.*\0\/)?(\.\.?\/)*/s, "")));
    }
  }
  return reached;
}

function isScript(path: string, script: string): boolean {
  return `/${path}`.endsWith(`/${script}`) || script.endsWith(`/${path}`);
}

/** Where the scripts may be that the checks run, as far as `before` shows. Their text at the baseline shows more. */
export function scriptsToRead(commands: readonly string[], before: Texts, folder: string): string[] {
  const folders = new Set([folder, ...[...before.keys()].map((path) => dirname(path)), "."]);
  const scripts = [...follow(commands, before).scripts].filter((script) => !script.startsWith("/"));
  return scripts.flatMap((script) => [...folders].map((each) => join(each, script)));
}

function losesLines(before = "", after = ""): boolean {
  const kept = new Set(["", ...after.split("\n").map((line) => line.trim())]);
  return before.split("\n").some((line) => !kept.has(line.trim()));
}

/** One line for each way in which `changes` weakened the checks. */
export function findWeakening(
  changes: readonly FileChange[],
  commands: readonly string[],
  before: Texts,
  after: Texts,
): string[] {
  const { programs, tasks, scripts } = follow(commands, before);
  return changes.flatMap(({ path, status }) => {
    const name = basename(path);
    const [old, now] = [before.get(path), after.get(path)];
    const findings = testsLost(path, old, now);

    const isRun = [...scripts].some((script) => isScript(path, script)) && (!PRODUCT.test(path) || CHECKER.test(name));
    if (isRun && !holdsTests(path, old ?? now ?? "")) findings.push(`the check's script was ${status}`);
    if (TASK_FILE.test(name) && (status !== "added" || !path.includes("/"))) {
      const [oldTasks, newTasks] = [tasksOf(path, old), tasksOf(path, now)];
      const changed = [...tasks].filter((task) => oldTasks.get(task) !== newTasks.get(task));
      findings.push(...changed.map((task) => `the check's script "${task}" was changed`));
    }

    const part = SHARED_CONFIG.find(([file]) => file.test(name))?.[1];
    const isConfig = part ? !sameJson(part(old ?? ""), part(now ?? "")) : RUNNER_CONFIG.test(name) ||
      TOOL_CONFIG.some(([tool, file]) => file.test(name) && [...programs].some((each) => tool.test(each)));
    if (isConfig) findings.push(`the runner's config was ${part ? "changed" : status}`);

    if ((path.endsWith(".snap") || OTHER_TESTS.test(path)) && losesLines(old, now)) {
      findings.push(
        path.endsWith(".snap") ? "an expected snapshot was changed" : "lines of this test file were removed or changed",
      );
    }
    return findings.map((finding) => `${path}: ${finding}`);
  });
}
