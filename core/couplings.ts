/** The rules that join two reducers. They keep no state: each sees the whole, and answers with outputs. */
import { startBuild } from "./approval/build.ts";
import { planNotices } from "./approval/wording.ts";
import { obstacle } from "./loop/request.ts";
import { loopNotices } from "./loop/wording.ts";
import { findSubagents } from "./modes/delegation.ts";
import { isWorking } from "./modes/mode.ts";
import { modeNotice } from "./modes/wording.ts";
import { TOOLS } from "./protocol/tools.ts";
import { type Event, type EventOf, mistake, type Output, raise, reject, type Situation } from "./reducer.ts";
import { rewindNotice } from "./rewind/reducer.ts";
import { COMMANDS, loopPrefix } from "./session/commands.ts";
import { restore } from "./session/history.ts";
import { situationOf, type State } from "./state.ts";
import { oneLine } from "./util/text.ts";

type Couplings = {
  readonly [Type in Event["type"]]?: (state: State, event: EventOf<Type>, situation: Situation) => Output[];
};

function stop(reason: string): Output[] {
  return [raise({ type: "loop_stopped", reason })];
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
  mode_changed: ({ loops }, _, { mode }) =>
    isWorking(mode) || loops.run?.request.kind === "design"
      ? []
      : stop(`the mode was switched to ${mode.mode}, which limits writes`),

  command_given: (_, { name, args }) =>
    Object.hasOwn(COMMANDS, name) ? COMMANDS[name]!.run(args.trim()) : [mistake(`There is no command "${name}".`)],
  user_typed(_, { id, text }, { setup }) {
    // A subagent's prompt was written by a model, so it is no word of the user's.
    const request = setup.isChild ? undefined : loopPrefix(text);
    if (!request) return [raise({ type: "words_read", id, text })];
    return [raise(request), { type: "pass_input", id, consumed: true }];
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

  build_asked: ({ approval, loops }, signal, situation) =>
    startBuild(approval, signal, situation, obstacle(loops, situation)),
  loop_switch_confirmed: (_, { request }) => [
    raise({ type: "mode_named", name: "build" }),
    raise({ type: "loop_requested", request }),
  ],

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
