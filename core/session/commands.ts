/** The slash commands and the loop prefixes: their names, and what each one's text comes to. */
import type { LoopRequest } from "../loop/loop.ts";
import { optionNames, type ParsedOptions, parseOptions, reportIn } from "../loop/option_text.ts";
import { NO_OPTIONS } from "../loop/options.ts";
import { draftPrompt } from "../loop/wording.ts";
import type { Config } from "../modes/mode.ts";
import type { Signal } from "../protocol/signal.ts";
import { complain, type Output, raise } from "../reducer.ts";

/** A slash command. */
export interface Command {
  /** Its line in a list of commands. */
  readonly description: string;
  /** What it comes to. A host does not call this, but sends `command_given`. */
  run(args: string): Output[];
}

const MODE_WORDS: Readonly<Record<string, Command>> = {
  status: { description: "Show the mode, its tools, the jail and the config", run: () => [{ type: "gather_status" }] },
  reload: { description: "Read the modes and config again", run: () => [{ type: "read_config", asked: true }] },
  why: {
    description: "Show the verdict on a command, without running it",
    run: (command) => [command ? { type: "classify", command } : complain("Give a command: /mode why git push.")],
  },
  allow: {
    description: "Allow a command or a tool for this session",
    run: (words) => [raise({ type: "allowance_given", words })],
  },
};

const MODE: Command = {
  description: "Switch mode, or: status, reload, why <command>, allow [words]",
  run(args) {
    const word = /^\S*/.exec(args)![0].toLowerCase();
    if (Object.hasOwn(MODE_WORDS, word)) return MODE_WORDS[word]!.run(args.slice(word.length).trim());
    return [raise(args === "" ? { type: "mode_picker_opened" } : { type: "mode_named", name: args })];
  },
};

function raising(description: string, signal: (args: string) => Signal): Command {
  return { description, run: (args) => [raise(signal(args))] };
}

function switching(description: string, name: string): Command {
  return {
    description,
    run: (text) => [raise({ type: "mode_named", name }), ...text ? [raise({ type: "text_ready", text })] : []],
  };
}

function refused(reason: string): Signal {
  return { type: "loop_refused", reason };
}

function designing(kind: "design" | "run", args: string): Signal {
  const parsed = parseOptions(args);
  if (parsed.error !== undefined) return refused(parsed.error);
  if (parsed.text === "") {
    return refused('Give an objective, such as: /loop-run --check "npm test" fix the failing tests');
  }
  return { type: "loop_requested", request: { kind, objective: parsed.text, options: parsed.options } };
}

/** The argument is a file only if it is one `.md` path and nothing else. */
function planPathIn(text: string): string | undefined {
  return /^@?(\S+\.md|"[^"\n]+\.md"|'[^'\n]+\.md')$/i.test(text) ? pathIn(text) : undefined;
}

function build(args: string): Output {
  // A task may speak of other programs' options, so ours are looked for only if one of the two is there.
  const hasOptions = args.startsWith("--") || optionNames(args).some((name) => name === "loop" || name === "fresh");
  const parsed: ParsedOptions = hasOptions
    ? parseOptions(args, ["loop"])
    : { text: args, options: NO_OPTIONS, flags: [] };
  if (parsed.error !== undefined) return raise(refused(parsed.error));
  const { text: task, options, flags } = parsed;
  const stray = flags.includes("loop") ? undefined : flags.find((flag) => flag !== "fresh");
  if (stray) return raise(refused(`--${stray} needs --loop.`));
  const how = flags.includes("loop") ? { loop: options } : { fresh: options.fresh };
  const path = planPathIn(task);
  return path
    ? { type: "load_plan", path, build: how }
    : raise({ type: "build_asked", task, start: how.fresh, ...how });
}

function start(args: string): Output[] {
  const parsed = parseOptions(args);
  if (parsed.error !== undefined) return [raise(refused(parsed.error))];
  const { text, options } = parsed;
  if (!/^#?\d*$/.test(text)) return [{ type: "load_blueprint", path: pathIn(text), options }];
  const request: LoopRequest = { kind: "resume", id: text === "" ? undefined : Number(text.replace("#", "")), options };
  return [raise({ type: "loop_requested", request })];
}

/** A path as people type it: maybe quoted, and maybe with the `@` of a host's file completion. */
function pathIn(args: string): string {
  return args.replace(/^@/, "").replace(/^(["'])(.*)\1$/s, "$2");
}

/** The commands that a host offers to the user, by name. */
export const COMMANDS: Readonly<Record<string, Command>> = {
  mode: MODE,
  modes: MODE,
  plan: switching("Plan, read-only: /plan [task]", "plan"),
  build: {
    description: "Approve the plan and build: /build [--loop] [--fresh] [task or plan.md]",
    run: (args) => [build(args)],
  },
  arch: switching("Understand or design the architecture: /arch [topic]", "arch"),
  "arch-off": raising("Go back to the mode before arch", () => ({ type: "arch_left" })),
  "plan-review": {
    description: "Build, edit or close the plan: /plan-review [plan.md]",
    run: (args) => [args === "" ? raise({ type: "plan_review_opened" }) : { type: "load_plan", path: pathIn(args) }],
  },
  "plan-save": raising(
    "Write the plan as Markdown: /plan-save [path]",
    (args) => ({ type: "plan_save_asked", path: pathIn(args) }),
  ),
  loop: raising("Design a loop without running it: /loop <objective>", (args) => designing("design", args)),
  "loop-run": raising(
    'Design a loop and run it: /loop-run [--max N] [--check "cmd"] <objective>',
    (args) => designing("run", args),
  ),
  "loop-draft": {
    description: "Put a loop's design prompt into the editor",
    run: (
      objective,
    ) => [
      objective
        ? { type: "set_editor", text: draftPrompt(objective) }
        : complain("Give an objective: /loop-draft <objective>"),
    ],
  },
  "loop-list": raising(
    "Put the loops and their history into the editor",
    () => ({ type: "loops_asked", what: "list", args: "" }),
  ),
  "loop-next": raising(
    "Put a loop's next prompt into the editor: /loop-next [id]",
    (args) => ({ type: "loops_asked", what: "next", args }),
  ),
  "loop-start": { description: "Run or resume a loop: /loop-start [id, name or file] [options]", run: start },
  "loop-save": raising(
    "Write the blueprint as YAML: /loop-save [path]",
    (args) => ({ type: "loops_asked", what: "save", args: pathIn(args) }),
  ),
  "loop-stop": raising(
    "Pause the loop now",
    () => ({ type: "loop_stopped", reason: "stopped by the user", asked: true }),
  ),
  "loop-diff": raising(
    "Show the diff of the loop, or of one iteration: /loop-diff [n]",
    (args) => ({ type: "diff_asked", args }),
  ),
  "loop-accept": raising("Look at a loop's findings, and accept them", (args) => ({ type: "accept_asked", args })),
  "loop-rewind": raising(
    "Put the files back: /loop-rewind [n or undo]",
    (target) => ({ type: "rewind_asked", target }),
  ),
};

/** The signal for a message that begins with a loop prefix or template. Templates are read raw, with their quotes. */
export function loopPrefix(text: string): Signal | undefined {
  const match = /^\s*(?:loop(!?) ?:|#loop(!?):?(?=\s|$)|\/(design|run)-loop(?=\s|$))/i.exec(text);
  if (!match) return undefined;
  return designing(match[1] || match[2] || match[3] === "run" ? "run" : "design", text.slice(match[0].length).trim());
}

/** The signal for the `--report` of a command that is to run a loop. */
export function reportNamed(name: string, args: string): Output[] {
  const runs = name === "loop-run" || name === "loop-start" || (name === "build" && optionNames(args).includes("loop"));
  const path = runs ? reportIn(args) : undefined;
  return path === undefined ? [] : [raise({ type: "report_named", path })];
}

/** What `/mode` can be followed by. */
export function completeMode(config: Config, prefix: string): { value: string; label: string; description: string }[] {
  const all = [
    ...config.modes.map(({ mode, description }) => [mode, description] as const),
    ["build", "The last working mode"] as const,
    ...Object.entries(MODE_WORDS).map(([word, { description }]) => [word, description] as const),
  ];
  const matching = all.filter(([word]) => word.startsWith(prefix.toLowerCase()));
  // With a list open, Enter picks from it instead of submitting, so a word that is complete gets none.
  if (matching.length === 1 && matching[0]![0] === prefix) return [];
  return matching.map(([value, description]) => ({ value, label: value, description }));
}
