/**
 * The one reducer. It shows each event to the four below it, and holds the rules that couple them.
 *
 * Priority: modes go first, so the others see the mode that the event leaves in force. Loops go before approval, so a
 * build is reported only once its loop has ended. Then `couple` runs. Each event that is raised on the way is handled
 * in full, in order, before the next.
 */
import { stepApproval } from "./approval/reducer.ts";
import { revisionOf, STALE } from "./approval/review.ts";
import { planAtHand } from "./approval/state.ts";
import { blueprintOf, BUILD_PROMPT, planNotices } from "./approval/wording.ts";
import { COMMANDS, loopPrefix } from "./commands.ts";
import { INITIAL_CONTEXT, replayContext, weave } from "./context.ts";
import type { Effect } from "./effect.ts";
import { readHistory } from "./entry.ts";
import type { Event } from "./event.ts";
import { status, why } from "./guard/explain.ts";
import { stepGuard } from "./guard/reducer.ts";
import { stepLoops } from "./loop/reducer.ts";
import { obstacle } from "./loop/start.ts";
import { loopNotices } from "./loop/wording.ts";
import { delegation } from "./modes/delegation.ts";
import { flagForbids, HELD_BY_FLAG } from "./modes/flag.ts";
import { isWorking } from "./modes/mode.ts";
import { stepModes } from "./modes/reducer.ts";
import { modeNotice } from "./modes/wording.ts";
import { shortPath } from "./util/path.ts";
import { questionAnswered, startQuestionnaire } from "./questionnaire.ts";
import { type Around, complain, inform, type Output, raise, type Step, warn } from "./reducer.ts";
import { aroundOf, ceilingsOf, type State, summaryOf, viewOf } from "./state.ts";
import { counted, sameJson } from "./util/text.ts";

/**
 * Takes one event, and returns the next state with the effects to perform, in order. Pure and total.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { BUILTIN_CONFIG, initialState, step } from "@pi-gearbox/core";
 *
 * const [planning] = step(initialState(BUILTIN_CONFIG), { type: "user_typed", id: "1", text: "plan: add login" });
 * const call = { tool: "write", paths: [{ path: "/src/login.ts", kind: "file" }] } as const;
 * const [, [reply]] = step(planning, { type: "tool_called", id: "2", call });
 * assert.equal(reply?.type === "verdict" && reply.verdict.type, "block");
 * ```
 */
export function step(before: State, event: Event): [State, Effect[]] {
  const effects: Effect[] = [];
  const state = handle({ ...before, now: Math.max(before.now, event.now ?? 0) }, event, effects);
  const changed = <T>(derive: (state: State) => T): T | undefined => {
    const value = derive(state);
    return event.type === "session_started" || !sameJson(derive(before), value) ? value : undefined;
  };
  const [ceilings, view, summary] = [changed(ceilingsOf), changed(viewOf), changed(summaryOf)];
  if (ceilings) effects.push({ type: "bequeath", ceilings });
  if (view) effects.push({ type: "show", view });
  if (summary) effects.push({ type: "announce", summary });
  return [state, effects];
}

function handle(before: State, event: Event, effects: Effect[]): State {
  let state = observe(before, event);
  const outputs: Output[] = [];
  const apply = <Key extends keyof State>(
    key: Key,
    reducer: (slice: State[Key], event: Event, around: Around) => Step<State[Key]>,
  ): void => {
    const [slice, more] = reducer(state[key], event, aroundOf(state));
    if (slice !== state[key]) state = { ...state, [key]: slice };
    outputs.push(...more);
  };
  apply("modes", stepModes);
  apply("guard", stepGuard);
  apply("loops", stepLoops);
  apply("approval", stepApproval);
  apply("context", (_, __, around) => stepContext(state, event, around));
  const around = aroundOf(state);
  outputs.push(...couple(state, event, around), ...delegation(event, around));

  for (const output of outputs) {
    if (output.type === "raise") state = handle(state, output.event, effects);
    else {
      effects.push(output);
      // The run is under way from here, so that a stop which comes before Pi has begun it still holds.
      if (output.type === "prompt") state = { ...state, running: true };
    }
  }
  return state;
}

function observe(state: State, event: Event): State {
  switch (event.type) {
    case "session_started":
    case "host_changed":
      return { ...state, host: event.host };
    case "run_started":
      return { ...state, running: true, waitingText: undefined };
    case "run_ended":
      return { ...state, running: false };
    case "text_ready":
      // The switch has stopped a loop. Text sent into its dying run would be stranded.
      return { ...state, waitingText: state.running && state.loops.closing === 0 ? event.text : undefined };
    default:
      return state;
  }
}

function stepContext({ context, approval, loops }: State, event: Event, around: Around): Step<State["context"]> {
  if (event.type === "restored") return [replayContext(INITIAL_CONTEXT, event.entries), []];
  if (event.type === "context_cut") return [{ ...context, cutDue: true }, []];
  if (event.type !== "context_built") return [context, []];
  return weave(context, event.id, event.messages, {
    mode: modeNotice(around.mode, around.host),
    ...planNotices(approval, around, loops.run?.phase === "designing"),
    ...loopNotices(loops),
  });
}

function couple(state: State, event: Event, around: Around): Output[] {
  const { mode, host } = around;
  const stop = (reason: string): Output => raise({ type: "loop_stopped", reason });
  switch (event.type) {
    case "session_started":
    case "branch_changed": {
      const { restored, unreadable } = readHistory(event.history);
      const rivals = "rivals" in event ? event.rivals : [];
      return [
        ...state.loops.run ? [{ type: "cancel_checks" } as const] : [],
        raise(restored),
        ...unreadable > 0
          ? [warn(`Skipped ${counted(unreadable, "stored pi-gearbox record")} that could not be read.`)]
          : [],
        ...rivals.map((rival) =>
          warn(
            `${rival} takes names that pi-gearbox needs. Remove it (pi remove, or delete the file), then restart Pi.`,
          )
        ),
      ];
    }
    case "session_ending":
      return [stop("the session was closed or reloaded")];

    case "command_given":
      return Object.hasOwn(COMMANDS, event.name) ? COMMANDS[event.name]!.run(event.args.trim()) : [];
    case "user_typed": {
      // A subagent's prompt was written by a model, so it is no word of the user's.
      const request = host.isChild ? undefined : loopPrefix(event.text);
      if (!request) return [raise({ type: "words_read", id: event.id, text: event.text })];
      return [raise(request), { type: "pass_input", id: event.id, consumed: true }];
    }
    case "text_ready": {
      const waits = state.waitingText !== undefined;
      if (event.id !== undefined) return [{ type: "pass_input", id: event.id, consumed: waits }];
      return waits ? [] : [{ type: "prompt", text: event.text }];
    }
    case "run_ended":
      return state.waitingText === undefined ? [] : [raise({ type: "text_ready", text: state.waitingText })];
    case "branch_leaving":
      return [stop("the session moved to another branch")];
    case "escape_pressed":
      return [stop("stopped by the user")];

    case "build_asked":
      return build(state, event, around);
    case "loop_requested":
      return event.switchFirst
        ? [raise({ type: "mode_named", name: "build" }), raise({ type: "loop_requested", request: event.request })]
        : [];
    case "loop_done":
      return state.approval.plan?.goal === event.objective ? [raise({ type: "build_proved" })] : [];
    case "mode_changed":
      return isWorking(mode) || state.loops.run?.request.kind === "design"
        ? []
        : [stop(`the mode was switched to ${mode.mode}, which limits writes`)];
    case "tool_finished": {
      const written = event.call.paths ??
        event.call.command?.parts.flatMap((part) => part.effect === "write" ? part.targets ?? [] : []) ?? [];
      const documents = mode.mode === "arch" && !event.failed ? written.filter(({ kind }) => kind === "file") : [];
      return documents.map(({ path }) => raise({ type: "document_written", path: shortPath(path, host.cwd) }));
    }

    case "status_asked":
    case "why_asked": {
      const { guard } = state;
      if (!guard.jail) return [{ type: "probe_jail", event }];
      return [
        inform(
          event.type === "why_asked"
            ? why(guard, event.command, around)
            : status(guard, guard.jail, event.tools, around),
        ),
      ];
    }
    case "own_tool_called":
      return event.tool === "questionnaire" ? [startQuestionnaire(event.id, event.input, around)] : [];
    case "question_answered":
      return [questionAnswered(event)];
    case "file_exists": {
      if (!host.hasUI) return [complain(`${event.path} exists, and was not overwritten. Give another path.`)];
      return [{
        type: "confirm",
        title: `Overwrite ${event.path}?`,
        message: "The file exists.",
        yes: { ...event, type: "overwrite_confirmed" },
      }];
    }
    case "overwrite_confirmed":
      return [{ type: "save_file", path: event.path, text: event.text, overwrite: true }];
    default:
      return [];
  }
}

/** An approval switches the mode. A loop's checks are vetted after that, under the mode that will run them. */
function build(state: State, event: Extract<Event, { type: "build_asked" }>, around: Around): Output[] {
  const { task, fresh, loop: options, start } = event;
  const plan = planAtHand(state.approval);
  const refuse = (reason: string): Output[] => [raise({ type: "loop_refused", reason })];
  if (event.revision !== undefined && event.revision !== revisionOf(state.approval)) return [complain(STALE)];
  if (!isWorking(around.mode) && flagForbids(around, around.working)) return refuse(HELD_BY_FLAG);
  if (fresh || options) {
    if (!plan) return refuse("There is no plan to build. Ask for one with /plan <task>.");
    if (around.running) return refuse("The agent is still running. Wait for its answer, or press Esc.");
    const fault = options && obstacle(state.loops, around);
    if (fault) return refuse(fault);
  }
  const pending = plan !== undefined && (plan !== state.approval.plan || state.approval.plan.status === "pending");
  const switches = !isWorking(around.mode);
  const next: Output[] = options && plan
    ? [raise({ type: "loop_requested", request: { kind: "given", blueprint: blueprintOf(plan, task), options } })]
    : task || start
    ? [{ type: "prompt", text: task || BUILD_PROMPT }]
    : [];
  const said = `${pending ? "Plan approved. " : ""}Building in ${(switches ? around.working : around.mode).mode} mode.`;
  return [
    ...around.running || options || !(event.typed || next.length > 0) ? [] : [{ type: "defer_storing" } as const],
    raise({ type: "plan_approved" }),
    raise({ type: "mode_named", name: switches ? "build" : around.mode.mode }),
    ...pending || switches
      ? [inform(pending && !event.typed && next.length === 0 ? `${said} Send any message to begin.` : said)]
      : [],
    ...fresh ? [raise({ type: "context_cut" })] : [],
    ...next,
  ];
}
