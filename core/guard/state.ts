/** The state of the guard reducer, and the verdict that follows from it. */
import type { Check } from "../loop/loop.ts";
import { permissionsOf } from "../modes/mode.ts";
import type { Situation } from "../reducer.ts";
import { judgeUsersCheck } from "./command_verdict.ts";
import type { Grant, Jail, Rules, ToolCall, Verdict } from "./rules.ts";
import { judgeToolCall, strictest } from "./verdict.ts";

/** A call that is owed a verdict. */
export type Asked = { readonly id: string; readonly call: ToolCall; readonly check?: Check };

/** The state of the guard reducer. */
export type GuardState = {
  readonly grants: readonly Grant[];
  /** The grants that last in this project. */
  readonly lasting: readonly Grant[];
  readonly standDown: boolean;
  /** The user has been told that a mode which wants a jail has none. */
  readonly toldOfNoJail?: boolean;
  /** A snapshot has been asked for before a command, so there is a point to go back to. */
  readonly hasSecured?: boolean;
  /** Unknown until a command first needs it. */
  readonly jail?: Jail;
  /** Blocked calls that wait for the user. */
  readonly queue: readonly Asked[];
  /** Calls that wait for the probe of the jail. */
  readonly unprobed: readonly Asked[];
  /** Calls that wait for a snapshot. */
  readonly unsecured: readonly Asked[];
};

export const INITIAL_GUARD: GuardState = {
  grants: [],
  lasting: [],
  standDown: false,
  queue: [],
  unprobed: [],
  unsecured: [],
};

/** Stands in until the probe has answered, to find out whether a verdict depends on the answer. */
const ASSUMED_JAIL: Jail = { kind: "overlay", program: "bubblewrap" };

export function rulesOf({ grants, lasting }: GuardState, { mode, config, setup }: Situation): Rules {
  const { cwd, home, tempDirs, project, inGit, protectedPaths, protectedFolders, secrets } = setup;
  return {
    mode: permissionsOf(mode),
    site: { cwd, home, tempDirs, project, inGit, protectedPaths, protectedFolders, secrets },
    grants: [...lasting, ...grants].filter((grant) => (grant.mode ?? mode.mode) === mode.mode),
    deny_commands: config.deny_commands,
    protected_paths: config.protected_paths,
    secret_paths: config.secret_paths,
  };
}

/** `isUsers`: it is a check that the user gave, which is never refused. */
export function judge(state: GuardState, call: ToolCall, situation: Situation, isUsers = false): Verdict {
  const jail = state.jail ?? ASSUMED_JAIL;
  if (isUsers) return judgeUsersCheck(call.command, rulesOf(state, situation), jail);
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
