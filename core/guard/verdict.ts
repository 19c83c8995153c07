/** The verdict on a tool call. What the guard cannot understand, it does not allow. */
import type { Classification, CommandPart, Target } from "../bash/command.ts";
import { ANY, isKnown } from "../bash/unknown.ts";
import { FILE_TOOLS, isGuarded, isReadOnly, isWorking } from "../modes/mode.ts";
import { TOOLS } from "../protocol/tools.ts";
import { matchesAny } from "../util/glob.ts";
import { shortPath } from "../util/path.ts";
import { oneLine } from "../util/text.ts";
import { isOwnFile, isProtected, isWritable } from "./paths.ts";
import { POLICY } from "./policy.ts";
import type { Grant, Jail, Rules, ToolCall, Verdict } from "./rules.ts";
import { ADVICE } from "./wording.ts";

type Block = Extract<Verdict, { type: "block" }>;

/** What one part of a command needs: nothing, to be `outside` the jail, to be `contained`, or a block. */
export type Need = "nothing" | "outside" | "contained" | "watched" | Block;

const OWN_TOOLS = TOOLS.map(({ name }) => name);
const READING_TOOLS = ["read", "grep", "find", "ls"];
const ALLOW: Verdict = { type: "allow" };

/** Whether the rules limit anything. If not, a call need not be looked into. */
export function hasLimits({ mode, deny_commands = [], protected_paths = [] }: Rules): boolean {
  return isGuarded(mode) || mode.deny_commands.length + deny_commands.length + protected_paths.length > 0;
}

/**
 * Says whether a tool call may run under `rules`, and how.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { BUILTIN_CONFIG, classifyCommand, judgeToolCall, siteOf } from "@pi-gearbox/core";
 *
 * const place = { cwd: "/project", home: "/home/user", tempDir: "/tmp" };
 * const rules = { mode: BUILTIN_CONFIG.modes.find(({ mode }) => mode === "plan")!, site: siteOf(place) };
 * const judge = (command: string) => judgeToolCall({ tool: "bash", command: classifyCommand(command, place) }, rules);
 * assert.equal(judge("git merge-base main topic").type, "allow");
 * assert.equal(judge("git merge topic").type, "block");
 * ```
 */
export function judgeToolCall(call: ToolCall, rules: Rules, jail: Jail = { kind: "none", why: "" }): Verdict {
  const { mode, grants = [] } = rules;
  const { tool } = call;
  if (!hasLimits(rules) || OWN_TOOLS.includes(tool)) return ALLOW;
  const granted = grants.some(({ kind, words }) => (kind === "tool" || kind === "words") && words.join(" ") === tool);
  const named = granted || mode.enabled_tools.includes(tool) || matchesAny(tool, mode.allow_tools);
  const refuse = (fault: string, advice: string): Block =>
    block(rules, fault, advice, { grant: { kind: "tool", words: [tool] } });

  if (FILE_TOOLS.includes(tool)) return judgeFiles(call, rules, granted);
  if (mode.enabled_tools.length > 0 && !named) return refuse(`the tool ${tool} is not enabled`, ADVICE.tool(mode));
  if (tool === "bash") return judgeCommand(call.command, rules, jail);
  if (!isGuarded(mode)) return ALLOW;
  if (tool === "powershell") return block(rules, "PowerShell commands cannot be checked", "Use bash.");
  if (tool === "subagent") {
    const allowed = call.childrenGated || granted || matchesAny(tool, mode.allow_tools);
    return allowed ? ALLOW : refuse("a subagent would not be held to this mode", "Do the work yourself.");
  }
  if (named || isWorking(mode) || call.readOnly || READING_TOOLS.includes(tool)) return ALLOW;
  return refuse(`${tool} is an unknown tool, which could change files`, ADVICE.unknownTool(tool));
}

/** The verdict that satisfies all: a child's own, and that of each process above it. */
export function strictest(verdicts: readonly Verdict[]): Verdict {
  const rank = (verdict: Verdict): number =>
    verdict.type === "jail" ? (verdict.network ? 2 : 3) : { allow: 0, watch: 1, block: 4 }[verdict.type];
  return verdicts.reduce((a, b) => rank(b) >= rank(a) ? b : a);
}

function block({ mode }: Rules, fault: string, advice: string, more: Partial<Block> = {}): Block {
  return { type: "block", reason: `Blocked in ${mode.mode} mode: ${fault}. ${advice}`, fault, appeal: "ask", ...more };
}

function shown(path: string, { site }: Rules): string {
  return oneLine(shortPath(path, site.cwd), 200);
}

function protection(targets: readonly Target[], rules: Rules): Block | undefined {
  const hit = targets.find((target) =>
    (isGuarded(rules.mode) && isOwnFile(target, rules.site)) || isProtected(target, rules)
  );
  return hit &&
    block(rules, `${shown(hit.path, rules)} is protected`, ADVICE.protected, { appeal: "final", change: true });
}

function judgeFiles({ tool, paths = [] }: ToolCall, rules: Rules, granted: boolean): Verdict {
  const { mode } = rules;
  const kept = protection(paths, rules);
  if (kept) return kept;
  if (granted) return ALLOW;
  if (paths.length === 0) return block(rules, `the files of this ${tool} call cannot be told`, "Use write or edit.");
  const enabled = mode.enabled_tools.length === 0 || mode.enabled_tools.includes(tool);
  const limits = enabled ? rules : { ...rules, mode: { ...mode, writable_paths: [] } };
  const outside = paths.find((target) => !isWritable(target, limits));
  if (!outside) return ALLOW;
  const grant: Grant = { kind: "path", words: [outside.path] };
  const advice = enabled || isReadOnly(mode) ? ADVICE.change(mode) : ADVICE.tool(mode);
  return block(rules, `${tool} would change ${shown(outside.path, rules)}`, advice, { change: true, grant });
}

function judgeCommand(command: Classification | undefined, rules: Rules, jail: Jail): Verdict {
  if (!command || command.effect === "unparsed") {
    return block(
      rules,
      `the command cannot be checked (${command?.reason ?? "it is missing"})`,
      "Write it more simply.",
      { appeal: "final" },
    );
  }
  const needs = command.parts.map((part) => needOf(part, rules));
  const blocks = needs.filter((need) => typeof need === "object");
  // "Allow once" would run the whole line, so the reason names its worst part.
  const worst = blocks.find((each) => command.parts[needs.indexOf(each)]!.effect === command.effect);
  if (blocks.length > 0) return blocks.find(({ appeal }) => appeal === "final") ?? worst ?? blocks[0]!;
  const contained = command.parts[needs.indexOf("contained")];
  const watched = contained ?? command.parts[needs.indexOf("watched")];
  if (!watched) return ALLOW;

  const { mode, site } = rules;
  if (!contained || jail.kind === "none") {
    if (POLICY.run[mode.bash_policy] === "jail, or watch" && site.inGit) return { type: "watch" };
    const fault = `${quoted(watched)} runs code, and there is no jail to run it in`;
    return block(rules, fault, ADVICE.noJail(jail), { grant: grantFor(watched) });
  }
  const outside = command.parts.find(({ reach, effect }, i) =>
    needs[i] === "outside" || needs[i] === "watched" ||
    (effect !== "run" && reach !== undefined && (reach === "host" || !mode.jail_network))
  );
  if (!outside) return { type: "jail", network: mode.jail_network };
  const fault = `${quoted(contained)} must run in the jail, and ${quoted(outside)} cannot`;
  return block(rules, fault, ADVICE.split(site), { appeal: "split" });
}

function quoted({ text }: CommandPart): string {
  return `\`${oneLine(text, 120)}\``;
}

function wordsOf(rule: string): string[] {
  return rule.trim().split(/\s+/);
}

function begins(words: readonly string[], start: readonly string[]): boolean {
  return start.length > 0 && start.every((word, i) => words[i] === word);
}

/** A denial sees through paths and options before the subcommand, and takes an unknown word for the worst. */
function isDenied({ forms, verb, rest }: CommandPart, rule: readonly string[]): boolean {
  return [[...verb, ...rest], ...forms].some((words) =>
    words[0] === rule[0] && rule.every((word, i) => words[i] === word || words.slice(1, i + 1).includes(ANY))
  );
}

function isAllowed({ forms, effect }: CommandPart, { mode, grants = [] }: Rules): boolean {
  const covers = ({ kind, words: start }: Grant, words: readonly string[]): boolean =>
    begins(words, start) &&
    (kind === "command"
      ? words.length === start.length
      : kind === "subcommand"
      ? effect !== "destroy"
      : kind === "words");
  return forms.some((words) =>
    mode.allow_commands.some((rule) => begins(words, wordsOf(rule))) || grants.some((grant) => covers(grant, words))
  );
}

export function needOf(part: CommandPart, rules: Rules): Need {
  const { mode } = rules;
  const { effect, targets } = part;
  const denial = [...mode.deny_commands, ...rules.deny_commands ?? []].find((rule) => isDenied(part, wordsOf(rule)));
  if (denial) {
    return block(rules, `${quoted(part)} is denied by the rule "${denial}"`, ADVICE.denied, { appeal: "final" });
  }
  // A clone in the temp directory has a `.git` too, which is nobody's way out.
  const kept = protection(
    effect === "scratch" ? (targets ?? []).filter(({ path }) => !path.includes("/.git/")) : targets ?? [],
    rules,
  );
  if (kept) return kept;
  const treatment = POLICY[effect][mode.bash_policy];
  if (treatment === "allow") return "nothing";
  if (isAllowed(part, rules)) return "outside";
  const refuse = (what: string, advice: string): Block =>
    block(rules, `${quoted(part)} ${what}`, advice, { change: true, grant: grantFor(part) });
  const refuseUnwritable = (limits: Rules, advice: string): Block | undefined => {
    const outside = targets?.find((target) => !isWritable(target, limits));
    if (targets && !outside) return undefined;
    return refuse(outside ? `would change ${shown(outside.path, rules)}` : "would change files", advice);
  };
  // Only a path that the user granted is writable under these.
  const granted = { ...rules, mode: { ...mode, writable_paths: [] } };
  const ifWritable = part.opaque ? "watched" : "outside";

  switch (treatment) {
    case "jail, or block":
    case "jail, or watch":
      return "contained";
    case "block":
      if (effect === "destroy") return refuse("risks data or reaches outside", ADVICE.destroy(mode));
      return refuseUnwritable(granted, ADVICE.change(mode)) ?? ifWritable;
    case "allow if every target is writable":
      return refuseUnwritable(rules, ADVICE.change(mode)) ?? ifWritable;
    case "allow, except a redirect":
      if (part.redirect) return refuseUnwritable(granted, ADVICE.redirect(rules.site)) ?? "outside";
      return isWorking(mode) || !targets ? "nothing" : refuseUnwritable(rules, ADVICE.change(mode)) ?? "outside";
  }
}

/** A subcommand that stays at home is allowed with any arguments. Anything else is allowed just as it stands. */
function grantFor({ forms: [words], verb, effect, targets, redirect }: CommandPart): Grant | undefined {
  if (redirect) return targets?.[0] && { kind: "path", words: [targets.at(-1)!.path] };
  if (!words) return undefined;
  const takesTask = /^(run|run-script|task|exec)$/.test(verb.at(-1) ?? "");
  if (effect !== "destroy" && verb.length > 1 && !takesTask && begins(words, verb)) {
    return { kind: "subcommand", words: verb };
  }
  return words.every(isKnown) ? { kind: "command", words } : undefined;
}
