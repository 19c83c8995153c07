/** What a `destroy` part puts at stake, and which of its words make it worse than its bare form. */
import { dirname } from "../util/path.ts";
import { type CommandPart, type Invocation, isBounded, type Place, type Risk, type Target } from "./command.ts";
import { isDiverting } from "./environment.ts";
import { type Args, has, isOneOf } from "./options.ts";
import type { Program } from "./program.ts";
import { type Finding, trees } from "./readers/reader.ts";
import { assess, isInProject } from "./targets.ts";
import { isKnown, isWild } from "./unknown.ts";

/** The arguments of a program or a subcommand, with the row that sorted them. */
export interface Step {
  readonly program: Program;
  readonly args: Args;
}

/** What the interpreter learned of a call. */
export interface Evidence {
  readonly call: Invocation;
  /** The row that its arguments chose in the end. */
  readonly program: Program;
  readonly steps: readonly Step[];
  readonly finding: Finding;
  /** The words that name what it writes. */
  readonly named: readonly Target[];
  /** It is a `destroy` for what it does to files, and for nothing else. */
  readonly onlyWrites: boolean;
  readonly cwd: readonly string[];
}

/** Long options that mean "more" or "without asking" to whichever program has them. */
const FORCES = /^--?(force.*|all|all-namespaces|purge|prune|recursive|cascade|auto-approve|accept-data-loss)$/;

/** The part, with its risk and what forces it. */
export function withDanger(part: CommandPart, evidence: Evidence, place: Place): CommandPart {
  const risk = riskOf(part, evidence, place);
  const inRepository = risk === "worktree" || risk === "ignored";
  const targets = inRepository ? foldersOf(".", evidence, place) : part.targets;
  const words = forcingWords(part, evidence);
  const forced = words.length > 0 || undefined;
  // A spread would cost more than all the rest.
  const { text, effect, forms, verb, rest, opaque, reach } = part;
  return { text, effect, forms, verb, rest, targets, opaque, reach, risk, forced, forcedBy: forced && words };
}

/** Where a folder's name leads, from each directory that the command may run in. */
function foldersOf(folder: string, { cwd }: Evidence, place: Place): readonly Target[] | undefined {
  return isKnown(folder) ? assess(trees([folder]), "write", cwd, place).targets : undefined;
}

function riskOf(part: CommandPart, evidence: Evidence, place: Place): Risk {
  const { call, program, steps, finding, named, onlyWrites, cwd } = evidence;
  const isDevice = named.some(({ path }) => /^\/(dev|proc|sys)\//.test(path)) && part.targets === undefined;
  const ofFiles = onlyWrites && program.writes !== "repository";
  const risk = finding.risk ?? (ofFiles ? (isDevice ? "system" : "files") : program.risk ?? "unknown");
  if (!isBounded(risk) && risk !== "ignored") return risk;

  const isWidened = steps.some((step) => has(step.args, step.program.widens));
  const isInside = (folder: string): boolean =>
    foldersOf(folder, evidence, place)?.every(({ path }) => isInProject(path, place)) === true;
  if ([...call.variables.keys()].some(isDiverting) || steps.some(({ args }) => args.wild)) return "unknown";
  if (risk === "project_install") {
    if (isWidened) return "global_install";
    if (!program.venv) return isInside(".") ? risk : "unknown";
    const [path = ""] = call.words;
    const environment = path.includes("/") ? dirname(path) : call.variables.get("VIRTUAL_ENV");
    return environment && isInside(environment) ? risk : "global_install";
  }
  if (part.opaque || isWidened) return "unknown";
  if (risk !== "files") return cwd.every(isKnown) ? risk : "unknown";
  // An unknown name is given as a glob, which leaves out the dotfiles that it could be.
  const words = [...named.map(({ path }) => path), ...finding.within ?? []];
  return part.targets && words.every(isKnown) ? risk : "unknown";
}

function forcingWords({ rest }: CommandPart, { program, steps }: Evidence): readonly string[] {
  const words: string[] = [];
  for (const { program: { forces, forcing }, args } of steps) {
    for (const option of args.options) {
      const { name, word, value = "" } = option;
      if (!isOneOf(option, forces) && !FORCES.test(name) && isKnown(name)) continue;
      // A bundle may hold several.
      if (words.at(-1) !== word) words.push(word);
      if (!word.endsWith(value)) words.push(value);
    }
    for (const word of forcing ? args.operands : []) if (forcing!.test(word)) words.push(word);
  }
  const { program: bare, args } = steps.at(-1)!;
  if (bare.is !== "destroy") return words.length > 0 ? words : rest;
  const couldForce = args.wild && program.forces.length > 0;
  return [...words, ...couldForce ? args.operands.filter((word) => isWild(word[0] ?? "")) : []];
}
