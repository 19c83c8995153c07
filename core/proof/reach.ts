/** All that a check runs, followed through task files and shell scripts. */
import { classifyCommand } from "../bash/classify.ts";
import { fillUnknown } from "../bash/unknown.ts";
import { basename } from "../util/path.ts";
import { isRunner } from "./runners/table.ts";
import { TASK_FILES, tasksOf } from "./tasks.ts";

/** The text of files at one moment, by path. */
export type Texts = ReadonlyMap<string, string>;

export interface Reached {
  /** The words of each simple command. */
  readonly commands: readonly (readonly string[])[];
  readonly tasks: ReadonlySet<string>;
  /** The ends of the paths of the scripts that are run. */
  readonly scripts: ReadonlySet<string>;
  /** Those of them whose own exit code decides, as against those that a script or a comparison puts to the test. */
  readonly judges: ReadonlySet<string>;
}

const TASK_RUNNER =
  /^(npm|pnpm|yarn|bun|node|deno|composer|turbo|nx|lerna|run-[sp]|npm-run-all|concurrently|make|just)$/;
const INTERPRETER = /^(bash|sh|zsh|dash|source|\.|node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl|php)$/;
const SHELL = /^(bash|sh|zsh|dash|source|\.)$/;
const COMPARISON = /^(diff|cmp|grep|test|\[)$/;
const NOWHERE = { cwd: "/project", home: "/home", tempDir: "/tmp" };

export function isScript(path: string, script: string): boolean {
  return `/${path}`.endsWith(`/${script}`) || script.endsWith(`/${path}`);
}

/** Whether the command only hands on to a task, which is then among those reached. */
export function runsTask([program = "", ...args]: readonly string[]): boolean {
  return TASK_RUNNER.test(basename(program)) && (basename(program) !== "node" || args.includes("--run"));
}

function scriptsOf([program = "", ...args]: readonly string[]): string[] {
  const name = basename(program);
  const operands = INTERPRETER.test(name) && !args.includes("-m") ? args.filter((arg) => !arg.startsWith("-")) : [];
  const given = operands.filter((operand) => SHELL.test(name) ? !/\s/.test(operand) : operand.includes(".")).slice(
    0,
    1,
  );
  // Of `"$(dirname "$0")/unit.sh"`, only the end is known.
  return [...program.includes("/") ? [program] : [], ...given].map((script) =>
    fillUnknown(script, "\0").replace(/^(.*\0\/)?(\.\.?\/)*/s, "")
  );
}

/** The scripts that a check runs beside a test runner, and whether it has any such judge, or a comparison. */
export function besideRunner({ commands }: Reached): { scripts: string[]; judges: boolean } {
  const others = commands.some(isRunner) ? commands.filter((command) => !isRunner(command)) : [];
  const scripts = others.flatMap(scriptsOf);
  return { scripts, judges: scripts.length > 0 || others.some(([program = ""]) => COMPARISON.test(program)) };
}

export function follow(checks: readonly string[], texts: Texts): Reached {
  const reached = {
    commands: [] as (readonly string[])[],
    tasks: new Set<string>(),
    scripts: new Set<string>(),
    judges: new Set<string>(),
  };
  const tasks = [...texts].filter(([path]) => TASK_FILES.includes(basename(path))).flatMap((
    [path, text],
  ) => [...tasksOf(path, text)]);
  const pending = new Set(checks);
  const inScripts = new Set<string>();
  const addTask = (word: string): void => {
    const name = word === "t" ? "test" : word.replace(/^npm:/, "");
    for (const each of [name, `pre${name}`, `post${name}`]) reached.tasks.add(each);
    for (const [other, body] of tasks) {
      if (name.endsWith("*") && other.startsWith(name.replace(/\*+$/, ""))) reached.tasks.add(other);
      if (reached.tasks.has(other)) pending.add(body);
    }
  };
  for (const command of pending) {
    const all = classifyCommand(command, NOWHERE).parts.flatMap(({ forms }) => forms);
    const decides = !inScripts.has(command) && !all.some(([program = ""]) => COMPARISON.test(program)) &&
      !command.includes("[[");
    for (const words of all) {
      reached.commands.push(words);
      if (runsTask(words)) {
        (words.length === 1 ? ["(default)"] : words.slice(1).filter((arg) => !arg.startsWith("-"))).forEach(addTask);
      }
      for (const script of scriptsOf(words)) {
        reached.scripts.add(script);
        if (decides) reached.judges.add(script);
        for (const [path, text] of texts) {
          if (isScript(path, script) && /\.(ba)?sh$|^[^.]*$/.test(basename(path))) {
            [pending, inScripts].forEach((set) => set.add(text));
          }
        }
      }
    }
  }
  return reached;
}

/** Those of a snapshot's files that `follow` would want to see next. Their text may show more. */
export function filesToFollow(paths: readonly string[], { scripts }: Reached): string[] {
  const names = new Set([...scripts].map((script) => basename(script)));
  return paths.filter((path) =>
    TASK_FILES.includes(basename(path)) ||
    (names.has(basename(path)) && [...scripts].some((script) => isScript(path, script)))
  );
}

/** What is reached before the work or after it. */
export function bothReached(a: Reached, b: Reached): Reached {
  return {
    judges: new Set([...a.judges, ...b.judges]),
    commands: [...a.commands, ...b.commands],
    tasks: new Set([...a.tasks, ...b.tasks]),
    scripts: new Set([...a.scripts, ...b.scripts]),
  };
}
