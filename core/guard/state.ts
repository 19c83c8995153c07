/** The state of the guard reducer, and the verdict that follows from it. */
import type { Check } from "../loop/loop.ts";
import { permissionsOf } from "../modes/mode.ts";
import type { Situation } from "../reducer.ts";
import type { Grant, Jail, Rules, ToolCall, Verdict } from "./rules.ts";
import { judgeToolCall, strictest } from "./verdict.ts";

/** A call that is owed a verdict. */
export type Asked = { readonly id: string; readonly call: ToolCall; readonly check?: Check };

/** The state of the guard reducer. */
export type GuardState = {
  readonly grants: readonly Grant[];
  readonly standDown: boolean;
  /** Unknown until a command first needs it. */
  readonly jail?: Jail;
  /** Blocked calls that wait for the user. */
  readonly queue: readonly Asked[];
  /** Calls that wait for the probe of the jail. */
  readonly unprobed: readonly Asked[];
};

export const INITIAL_GUARD: GuardState = { grants: [], standDown: false, queue: [], unprobed: [] };

/** Stands in until the probe has answered, to find out whether a verdict depends on the answer. */
const ASSUMED_JAIL: Jail = { kind: "overlay", program: "bubblewrap" };

export function rulesOf({ grants }: GuardState, { mode, config, setup }: Situation): Rules {
  const { cwd, home, tempDirs, project, inGit, protectedPaths, protectedFolders } = setup;
  return {
    mode: permissionsOf(mode),
    site: { cwd, home, tempDirs, project, inGit, protectedPaths, protectedFolders },
    grants: grants.filter((grant) => (grant.mode ?? mode.mode) === mode.mode),
    deny_commands: config.deny_commands,
    protected_paths: config.protected_paths,
  };
}

export function judge(state: GuardState, call: ToolCall, situation: Situation): Verdict {
  const jail = state.jail ?? ASSUMED_JAIL;
  const inherited = situation.setup.ceilings.map((rules): Verdict => {
    const verdict = judgeToolCall(call, rules, jail);
    if (verdict.type !== "block" || verdict.appeal === "split") return verdict;
    return {
      ...verdict,
      appeal: "final",
      reason: `${verdict.reason} This limit comes from the session that started this one.`,
    };
  });
  return strictest([judgeToolCall(call, rulesOf(state, situation), jail), ...inherited]);
}
