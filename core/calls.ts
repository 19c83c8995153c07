/** What the rules of a session, and of those above it, need to know about one tool call and want done with it. */
import type { Disk } from "./bash/command.ts";
import { hiddenPaths, secretsSearched, secretsToAskGit } from "./guard/hiding.ts";
import type { Confinement, Environment } from "./guard/jail.ts";
import { runsNoScript, setsUpBranches } from "./guard/jail_git.ts";
import type { ToolCall, Verdict } from "./guard/rules.ts";
import { withoutSecrets } from "./guard/screening.ts";
import { isSecret, withSecretNames } from "./guard/secrets.ts";
import { replacedBy } from "./guard/stakes.ts";
import { hasLimits } from "./guard/verdict.ts";
import { ceilingsOf, type State } from "./state.ts";

/** Whether a tool call must be looked into before it is judged. If not, no parser need be loaded. */
export function needsFacts(state: State): boolean {
  return ceilingsOf(state).some(hasLimits);
}

/** A call, with what the disk tells of the secrets that it would read. */
export function withSecrets(state: State, given: ToolCall, disk: Disk): ToolCall {
  const call = withSecretNames(given, state.session.setup, disk);
  const { command } = call;
  return command
    ? { ...call, searched: ceilingsOf(state).flatMap((rules) => secretsSearched(command, rules, disk)) }
    : call;
}

/** What to ask git for, to learn which of the secrets that a call hides it would miss. */
export function pathspecsFor(state: State, call: ToolCall, disk: Disk): string[] {
  return ceilingsOf(state).flatMap((rules) => secretsToAskGit(call, rules, disk));
}

/** The call, with git's answer. */
export function withTracked(state: State, call: ToolCall, listed: readonly string[]): ToolCall {
  const tracked = listed.filter((path) => ceilingsOf(state).some((rules) => isSecret({ path, kind: "file" }, rules)));
  return { ...call, tracked };
}

/** The files that a call would destroy for good, if git ignores them. */
export function filesAtRisk(state: State, call: ToolCall): string[] {
  return [...new Set(ceilingsOf(state).flatMap((rules) => replacedBy(call, rules)))];
}

/** The jail that a verdict asks for. */
export function confinementOf(
  state: State,
  call: ToolCall,
  { kind, network }: Extract<Verdict, { type: "jail" }>,
  disk: Disk,
): Confinement {
  const hidden = [...new Set(ceilingsOf(state).flatMap((rules) => hiddenPaths(call, rules, disk)))];
  if (kind === "contained") {
    return { kind, hidden, opensConfig: setsUpBranches(call.command!), opensHooks: runsNoScript(call.command!) };
  }
  return kind ? { kind, hidden } : { kind: "discard", network, hidden };
}

/** A tool's result as the model may see it. */
export function screened(state: State, call: ToolCall, result: string, env: Environment): string {
  return ceilingsOf(state).reduce((text, rules) => withoutSecrets(call, text, rules, env), result);
}
