/** The rules that join two reducers. They keep no state: each sees the whole, and answers with outputs. */
import { planNotices } from "./approval/wording.ts";
import { loopNotices } from "./loop/wording.ts";
import { unacceptedChecks } from "./modes/consent.ts";
import { findSubagents } from "./modes/delegation.ts";
import { isWorking } from "./modes/mode.ts";
import { modeNotice } from "./modes/wording.ts";
import { TOOLS } from "./protocol/tools.ts";
import { type Event, type EventOf, mistake, type Output, raise, reject, type Situation } from "./reducer.ts";
import { rewindNotice } from "./rewind/reducer.ts";
import { COMMANDS, loopPrefix, reportNamed } from "./session/commands.ts";
import { restore } from "./session/history.ts";
import { situationOf, type State } from "./state.ts";
import { oneLine } from "./util/text.ts";

type Couplings = {
  readonly [Type in Event["type"]]?: (state: State, event: EventOf<Type>, situation: Situation) => Output[];
};

function stop(reason: string): Output[] {
  return [raise({ type: "loop_stopped", reason })];
}

/** Whoever plans or designs a loop is told of the decision records as they are on disk now. */
function lookForRecords({ loops }: State, { mode }: Situation): Output[] {
  return mode.role === "planning" || loops.run?.phase === "designing" ? [{ type: "find_records" }] : [];
}

export const COUPLINGS = {
  session_started: (_, { history }) => restore(history),
  branch_changed: ({ loops }, { history }) => [
    ...loops.run ? [{ type: "cancel_checks" } as const] : [],
    ...restore(history),
  ],
  session_ending: (_, { terminated }) =>
    stop(terminated ? "the process was terminated" : "the session was closed or reloaded"),
  branch_leaving: () => stop("the session moved to another branch"),
  // A host tells of the package's own abort in the same way.
  escape_pressed: ({ loops }) => loops.run?.phase === "closing" ? [] : stop("stopped by the user"),
  mode_changed: (state, _, situation) => [
    ...situation.inTurn ? lookForRecords(state, situation) : [],
    ...isWorking(situation.mode) || state.loops.run?.request.kind === "design"
      ? []
      : stop(`the mode was switched to ${situation.mode.mode}, which limits writes`),
  ],

  command_given: (_, { name, args }) =>
    Object.hasOwn(COMMANDS, name)
      ? [...reportNamed(name, args), ...COMMANDS[name]!.run(args.trim())]
      : [mistake(`There is no command "${name}".`)],
  user_typed(_, { id, text }, { setup }) {
    // A subagent's prompt was written by a model, so it is no word of the user's.
    const request = setup.isChild ? undefined : loopPrefix(text);
    if (!request) return [raise({ type: "words_read", id, text })];
    return [...reportNamed("loop-run", text), raise(request), { type: "pass_input", id, consumed: true }];
  },
  turn_ended: ({ session: { waitingText: text } }) => text === undefined ? [] : [raise({ type: "text_ready", text })],
  own_tool_called(_, { id, tool }) {
    const text = `There is no tool "${oneLine(tool, 40)}".`;
    return TOOLS.some(({ name }) => name === tool) ? [] : [reject(id, text), mistake(text)];
  },

  context_built({ approval, loops, rewind }, { id, messages }, situation) {
    const notices = {
      mode: modeNotice(situation.mode, situation.setup),
      ...planNotices(approval, situation, loops.run?.phase === "designing"),
      rewound: rewindNotice(rewind),
      ...loopNotices(loops),
    };
    return [raise({ type: "notices_gathered", id, messages, notices })];
  },

  loop_switch_confirmed: (_, { request, approves: plan }) => [
    raise(plan === undefined ? { type: "mode_named", name: "build" } : { type: "build_asked", task: "", plan }),
    raise({ type: "loop_requested", request: { ...request, confirmed: plan === undefined } }),
  ],
  switch_approved: (_, { id, name, plan }) => [
    raise({ type: "build_asked", task: "", mode: name, plan }),
    raise({ type: "switch_answered", id, name, granted: true }),
  ],
  build_checked: (_, { build }, { config, setup }) => build ? unacceptedChecks(config, setup) : [],
  turn_started: (state, _, situation) => lookForRecords(state, situation),

  restored: (_, __, situation) => findSubagents(situation, false),
  cycle_pressed: (_, __, situation) => findSubagents(situation, false),
  mode_named: (_, { name }, situation) =>
    name.toLowerCase() === situation.mode.mode ? findSubagents(situation, true) : [],
} satisfies Couplings;

export function couple(state: State, event: Event): Output[] {
  const rule = (COUPLINGS as Couplings)[event.type] as
    | ((state: State, event: Event, situation: Situation) => Output[])
    | undefined;
  return rule?.(state, event, situationOf(state)) ?? [];
}
