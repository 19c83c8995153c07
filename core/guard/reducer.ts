/**
 * The gate: verdicts, the dialog on a block, grants and the stand-down.
 *
 * Invariants: every call gets exactly one verdict. Only the head of the queue has a dialog open. An answer is judged
 * under the mode of the moment at which it comes, and no answer lifts a parent's ceiling.
 */
import type { Entry } from "../entry.ts";
import type { Event } from "../event.ts";
import { flagForbids, HELD_BY_FLAG } from "../modes/flag.ts";
import { isWorking, permissionsOf } from "../modes/mode.ts";
import { join } from "../util/path.ts";
import {
  adding,
  andThen,
  type Around,
  complain,
  inform,
  type Output,
  raise,
  type Step,
  store,
  warn,
} from "../reducer.ts";
import { clip, lines } from "../util/text.ts";
import { isOwnFile, isProtected, isWritable } from "./paths.ts";
import type { Grant, Jail, Rules, ToolCall, Verdict } from "./rules.ts";
import { judgeToolCall, strictest } from "./verdict.ts";
import { describeGrant, jailNote, SEALED, standDown, watchReport } from "./wording.ts";

/** The state of the guard reducer. */
export type GuardState = {
  readonly grants: readonly Grant[];
  readonly standDown: boolean;
  /** Unknown until a command first needs it. */
  readonly jail?: Jail;
  /** Blocked calls that wait for the user. */
  readonly queue: readonly { readonly id: string; readonly call: ToolCall }[];
};

export const INITIAL_GUARD: GuardState = { grants: [], standDown: false, queue: [] };

/** Stands in until the probe has answered, to find out whether a verdict depends on the answer. */
const ASSUMED_JAIL: Jail = { kind: "overlay", program: "bubblewrap" };

export function rulesOf({ grants }: GuardState, { mode, config, host }: Around): Rules {
  const { cwd, home, tempDirs, project, inGit, protectedPaths } = host;
  return {
    mode: permissionsOf(mode),
    site: { cwd, home, tempDirs, project, inGit, protectedPaths },
    grants: grants.filter((grant) => (grant.mode ?? mode.mode) === mode.mode),
    deny_commands: config.deny_commands,
    protected_paths: config.protected_paths,
  };
}

export function judge(state: GuardState, call: ToolCall, around: Around): Verdict {
  const jail = state.jail ?? ASSUMED_JAIL;
  const inherited = around.host.ceilings.map((rules): Verdict => {
    const verdict = judgeToolCall(call, rules, jail);
    if (verdict.type !== "block" || verdict.appeal === "split") return verdict;
    return {
      ...verdict,
      appeal: "final",
      reason: `${verdict.reason} This limit comes from the Pi session that started this one.`,
    };
  });
  return strictest([judgeToolCall(call, rulesOf(state, around), jail), ...inherited]);
}

/** Judges tool calls, asks the user about blocks, and annotates results. */
export function stepGuard(state: GuardState, event: Event, around: Around): Step<GuardState> {
  switch (event.type) {
    case "restored":
      return dismissAll(replay({ ...state, grants: [], standDown: false }, event.entries));
    case "escape_pressed":
    case "run_ended":
      return dismissAll(state);
    case "user_typed":
    case "loop_requested":
    case "build_asked":
    case "mode_named":
    case "mode_changed":
      return [state.standDown ? { ...state, standDown: false } : state, []];
    case "jail_probed":
      return [{ ...state, jail: event.jail }, []];
    case "allowance_given": {
      if (flagForbids(around)) return [state, [complain(HELD_BY_FLAG)]];
      const words = event.words.replace(/^(["'`])(.*)\1$/s, "$2").trim().split(/\s+/).filter(Boolean);
      if (words.length === 0) {
        return [state, [complain("Say what to allow: /mode allow npm test, or /mode allow <tool>.")]];
      }
      return adding(
        grant({ ...state, standDown: false }, { kind: "words", words }),
        inform(`Allowed for this session: ${words.join(" ")}`),
      );
    }
    case "tool_called":
      return gate(state, event, around);
    case "block_answered":
      return answered(state, event, around);
    case "queue_moved":
      return askNext(state, around);
    case "tool_finished":
      return finished(state, event, around);
    default:
      return [state, []];
  }
}

function replay(state: GuardState, entries: readonly Entry[]): GuardState {
  const added = entries.filter((entry) => entry.type === "grant").map((entry) => entry.grant);
  return { ...state, grants: [...state.grants, ...added] };
}

function grant(state: GuardState, given: Grant): Step<GuardState> {
  const entry: Entry = { type: "grant", grant: given };
  return [replay(state, [entry]), [store(entry)]];
}

function final(fault: string): Verdict {
  return { type: "block", reason: fault, fault, appeal: "final" };
}

function dismissAll(state: GuardState): Step<GuardState> {
  const verdicts = state.queue.map(({ id }): Output => ({ type: "verdict", id, verdict: final("The run has ended.") }));
  return [{ ...state, queue: [] }, verdicts];
}

function mayAsk(state: GuardState, verdict: Verdict, { host, mode }: Around): boolean {
  return verdict.type === "block" && verdict.appeal === "ask" && host.hasUI && mode.on_block === "ask" &&
    !state.standDown;
}

function decide(state: GuardState, id: string, verdict: Verdict, { mode }: Around): Step<GuardState> {
  const refusedChange = verdict.type === "block" && verdict.change === true && !isWorking(mode);
  return [refusedChange ? { ...state, standDown: true } : state, [{ type: "verdict", id, verdict }]];
}

function gate(state: GuardState, event: Extract<Event, { type: "tool_called" }>, around: Around): Step<GuardState> {
  const { id, call, isCheck } = event;
  if (around.sealed && !isCheck && call.tool !== "plan") {
    return [state, [{ type: "verdict", id, verdict: final(SEALED) }]];
  }
  const verdict = judge(state, call, around);
  const needsJail = verdict.type === "jail" || (verdict.type === "block" && verdict.appeal === "split");
  if (needsJail && !state.jail) return [state, [{ type: "probe_jail", event }]];
  if (isCheck) return [state, [{ type: "verdict", id, verdict }]];
  if (!mayAsk(state, verdict, around)) return decide(state, id, verdict, around);
  const queued = { ...state, queue: [...state.queue, { id, call }] };
  return state.queue.length === 0 ? askNext(queued, around) : [queued, []];
}

/** Judges the head of the queue afresh, since the last answer may have settled it too. */
function askNext(state: GuardState, around: Around): Step<GuardState> {
  const [head, ...rest] = state.queue;
  if (!head) return [state, []];
  const { id, call } = head;
  const verdict = judge(state, call, around);
  if (verdict.type !== "block" || !mayAsk(state, verdict, around)) {
    const again = gate({ ...state, queue: rest }, { type: "tool_called", id, call }, around);
    return andThen(again, (next) => askNext(next, around));
  }
  const { mode, working, host } = around;
  const pick = (choice: "block" | "once" | "session" | "switch"): Event => ({
    type: "block_answered",
    id,
    choice,
    mode: mode.mode,
  });
  const choices = [
    { label: "Block", event: pick("block") },
    { label: "Allow once", event: pick("once") },
    ...verdict.grant
      ? [{ label: `Allow for this session: ${describeGrant(verdict.grant, host)}`, event: pick("session") }]
      : [],
    ...working.mode !== mode.mode && !isWorking(mode)
      ? [{ label: `Switch to ${working.mode} mode`, event: pick("switch") }]
      : [],
  ];
  const whole = call.text !== undefined && !verdict.fault.includes(call.text) && `\n${clip(call.text, 1500)}`;
  const title = lines(`${mode.mode} mode blocks this: ${verdict.fault}`, whole);
  return [state, [{ type: "choose", title, choices, dismissed: pick("block") }]];
}

function answered(
  state: GuardState,
  event: Extract<Event, { type: "block_answered" }>,
  around: Around,
): Step<GuardState> {
  const [head, ...rest] = state.queue;
  if (head?.id !== event.id) return [state, []];
  const verdict = judge(state, head.call, around);
  const moved = raise({ type: "queue_moved" });
  if (event.choice === "block") {
    const refusal = verdict.type === "block" ? verdict : final("The user blocked this call.");
    return adding(decide({ ...state, queue: rest }, head.id, refusal, around), moved);
  }
  if (event.mode !== around.mode.mode || verdict.type !== "block" || verdict.appeal !== "ask") return [state, [moved]];
  if (event.choice === "switch") return [state, [raise({ type: "mode_named", name: "build" }), moved]];
  if (event.choice === "session") {
    return adding(verdict.grant ? grant(state, { ...verdict.grant, mode: event.mode }) : [state, []], moved);
  }
  const inherited = around.host.ceilings.map((rules) => judgeToolCall(head.call, rules, state.jail));
  return adding(
    decide({ ...state, queue: rest }, head.id, strictest([{ type: "allow" }, ...inherited]), around),
    moved,
  );
}

function finished(
  state: GuardState,
  event: Extract<Event, { type: "tool_finished" }>,
  around: Around,
): Step<GuardState> {
  const { id, failed, jailed, watched } = event;
  const { mode, host } = around;
  const rules = rulesOf(state, around);
  const strays = (watched?.changes ?? []).filter(({ path }) => {
    const target = { path: join(host.project[0], path), kind: "file" } as const;
    return !isWritable(target, rules) || isOwnFile(target, host) || isProtected(target, rules);
  });
  const report = watched && strays.length > 0 ? watchReport(mode.mode, watched.snapshot, strays, host) : undefined;
  const next = report ? { ...state, standDown: true } : state;
  const before = next.standDown && (!failed || report) ? standDown(mode.mode) : undefined;
  const after = jailed ? jailNote(jailed.discarded, failed, mode.jail_network) || undefined : report?.split("\n")[0];
  return [next, [...report ? [warn(report)] : [], { type: "annotate_result", id, before, after }]];
}
