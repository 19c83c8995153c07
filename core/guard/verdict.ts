/** The verdict on a tool call. What the guard cannot understand, it does not allow. */
import type { Target } from "../bash/command.ts";
import { FILE_TOOLS, isGuarded, isReadOnly, isWorking } from "../modes/mode.ts";
import { TOOLS } from "../protocol/tools.ts";
import { matchesAny } from "../util/glob.ts";
import { type Block, block, protection, secrecy, trespass } from "./block.ts";
import { judgeCommand, underJail } from "./command_verdict.ts";
import { isWritable } from "./paths.ts";
import type { Grant, Jail, Rules, Secured, ToolCall, Verdict } from "./rules.ts";
import { isSecret } from "./secrets.ts";
import { lossOf, unsavedAmong } from "./stakes.ts";
import { ADVICE } from "./wording.ts";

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
export function judgeToolCall(call: ToolCall, given: Rules, jail: Jail = { kind: "none", why: "" }): Verdict {
  const rules = underJail(given, jail);
  const { mode, grants = [] } = rules;
  const { tool } = call;
  if (!hasLimits(rules) || OWN_TOOLS.includes(tool)) return ALLOW;
  const granted = grants.some(({ kind, words }) => (kind === "tool" || kind === "words") && words.join(" ") === tool);
  const named = granted || mode.enabled_tools.includes(tool) || matchesAny(tool, mode.allow_tools);
  const refuse = (fault: string, advice: string): Block =>
    block(rules, fault, advice, { grant: { kind: "tool", words: [tool] } });

  if (call.placeholder && isGuarded(mode) && (tool === "bash" || FILE_TOOLS.includes(tool))) {
    return block(
      rules,
      `this call has the text that stands for the value of $${call.placeholder}`,
      ADVICE.placeholder,
      { appeal: "split" },
    );
  }
  if (FILE_TOOLS.includes(tool)) return judgeFiles(call, rules, granted);
  if (mode.enabled_tools.length > 0 && !named) return refuse(`the tool ${tool} is not enabled`, ADVICE.tool(mode));
  if (tool === "bash") return judgeCommand(call, rules, jail);
  if (!isGuarded(mode)) return ALLOW;
  const secret = call.reads?.find((target) => isSecret(target, rules));
  if (secret) return secrecy(tool, secret.path, rules);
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
  const rank = (verdict: Verdict): number => {
    if (verdict.type === "allow") return verdict.stakes ? 0 : -1;
    if (verdict.type !== "jail") return verdict.type === "watch" ? 1 : 7;
    if (verdict.kind === "contained") return verdict.stakes ? 3 : 2;
    return verdict.kind === "read" ? 4 : verdict.network ? 5 : 6;
  };
  const worst = verdicts.reduce((a, b) => rank(b) >= rank(a) ? b : a);
  // A jail whose writes last cannot stand in for a watch on them. One that discards them can.
  const isWatched = verdicts.some(({ type }) => type === "watch");
  return isWatched && worst.type === "jail" && worst.kind === "contained" ? { type: "jail", network: false } : worst;
}

function judgeFiles({ tool, paths = [], secured }: ToolCall, rules: Rules, granted: boolean): Verdict {
  const { mode } = rules;
  const kept = protection(paths, rules);
  if (kept) return kept;
  if (granted) return ALLOW;
  if (paths.length === 0) return block(rules, `the files of this ${tool} call cannot be told`, "Use write or edit.");
  const enabled = mode.enabled_tools.length === 0 || mode.enabled_tools.includes(tool);
  const limits = enabled ? rules : { ...rules, mode: { ...mode, writable_paths: [] } };
  const outside = paths.find((target) => !isWritable(target, limits));
  if (!outside) return mode.bash_policy === "contained" ? keepUnsaved(tool, paths, rules, secured) : ALLOW;
  const grant: Grant = { kind: "path", words: [outside.path] };
  return trespass(tool, outside.path, rules, { grant }, enabled || isReadOnly(mode) ? undefined : ADVICE.tool(mode));
}

function keepUnsaved(tool: string, paths: readonly Target[], rules: Rules, secured?: Secured): Verdict {
  const stakes = unsavedAmong(paths, rules);
  if (stakes.length === 0) return ALLOW;
  if (!secured) return { type: "allow", stakes };
  const loss = lossOf(stakes, secured, rules.site);
  const grant: Grant = { kind: "path", words: [stakes[0]!.path] };
  return loss
    ? block(rules, `this ${tool} cannot be taken back: ${loss}`, ADVICE.destroy(rules.mode), { grant })
    : ALLOW;
}
