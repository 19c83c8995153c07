/** What stands between the user's request and a run. */
import type { Plan } from "../approval/plan.ts";
import { unacceptedChecks } from "../modes/consent.ts";
import { isReadOnly, isWorking } from "../modes/mode.ts";
import type { Signal } from "../protocol/signal.ts";
import { adding, APPROVE, ask, inform, type Output, raise, type Situation, type Step, warn } from "../reducer.ts";
import type { Setup } from "../session/setup.ts";
import { maxOf } from "./limits.ts";
import type { Loop, LoopRequest } from "./loop.ts";
import { start } from "./machine.ts";
import { mergeOptions } from "./options.ts";
import { blueprintFor, findLoop, type LoopState, noSuchLoop } from "./state.ts";
import { echo } from "./widget.ts";

export function refusal(reason: string): Output[] {
  return [raise({ type: "loop_refused", reason })];
}

/** Why no loop can start now, whatever it is. */
export function obstacle({ run }: LoopState, setup: Setup): string | undefined {
  if (setup.isChild) return "A subagent cannot run loops.";
  if (setup.noLoops) return setup.noLoops;
  return run && "A loop is already under way. Pause it with /loop-stop first.";
}

const REVISED = "The plan has been revised since this loop began. The loop runs any new tests beside its old ones. " +
  "For a loop of the revised plan alone, use /build --loop.";

/** The approved plan, if it revises the one that the loop was made from. A revision keeps the plan's baseline. */
function revisionOf({ plan: id, origin }: Loop, { plan }: Situation): Plan | undefined {
  return origin !== undefined && plan?.baseline === origin && plan.id !== id ? plan : undefined;
}

export function requested(state: LoopState, given: LoopRequest, situation: Situation): Step<LoopState> {
  const id = given.kind === "resume" ? given.id ?? state.latest : undefined;
  const loop = findLoop(state, id);
  const fault = obstacle(state, situation.setup) ??
    (given.kind === "resume" && !loop ? noSuchLoop(state, id) : undefined);
  if (fault) return [state, refusal(fault)];
  const request = given.kind === "resume" ? { ...given, id } : given;
  if (request.kind !== "design" && !request.confirmed && !isWorking(situation.mode)) {
    return [state, askFirst(request, situation)];
  }

  const own = loop ? mergeOptions(loop.options, request.options) : request.options;
  const revised = loop && revisionOf(loop, situation);
  const added = revised?.tests.filter((test) =>
    !loop!.blueprint.verification.includes(test) && !own.checks.includes(test)
  );
  const options = {
    ...added ? mergeOptions(own, { checks: added, fromFile: added }) : own,
    projectChecks: situation.config.checks,
  };
  const blueprint = blueprintFor(state, request);
  const objective = "objective" in request ? request.objective : blueprint!.objective;
  const { max = 0 } = request.options;
  const cut = max > maxOf(options)
    ? [
      warn(
        `--max ${max} is cut to ${
          maxOf(options)
        }. A run can have up to 500 iterations if it has --for, --tokens or --cost.`,
      ),
    ]
    : [];
  const said = inform(echo(objective, blueprint?.verification ?? [], options));
  return adding(
    start(state, request, options, situation),
    ...cut,
    ...revised ? [warn(REVISED)] : [],
    said,
    ...unacceptedChecks(situation.config, situation.setup),
  );
}

/** A loop never widens the mode. The user may, here. */
function askFirst(request: LoopRequest, { mode, working, setup, pendingPlan }: Situation): Output[] {
  const limited = `${mode.mode} mode limits writes`;
  if (!setup.hasUI) {
    const how = setup.flagName ? `with ${setup.flagName} ${working.mode}` : `in ${working.mode} mode`;
    return refusal(`No loop started: ${limited}, and there is nobody to ask. Start the session ${how}.`);
  }
  const stay = { type: "loop_requested", request: { ...request, confirmed: true } } as const;
  const leave = { ...stay, type: "loop_switch_confirmed" } as const;
  const cancel: Signal = { type: "loop_refused", reason: `No loop started: ${limited}.` };
  if (isReadOnly(mode) && pendingPlan === undefined) {
    const title = `Switch to ${working.mode} mode and run the loop?`;
    const message = `A loop could change nothing in ${mode.mode} mode.`;
    return [ask({ type: "confirm", title, message, yes: leave, no: cancel })];
  }
  const choices = [
    ...pendingPlan === undefined
      ? []
      : [{ label: `${APPROVE}, with this loop`, signal: { ...leave, approves: pendingPlan } }],
    {
      label: `Switch to ${working.mode} mode and run the loop${
        pendingPlan === undefined ? "" : ", with the plan unapproved"
      }`,
      signal: leave,
    },
    ...isReadOnly(mode) ? [] : [{ label: `Stay in ${mode.mode} mode and loop within its limits`, signal: stay }],
    { label: "Cancel", signal: cancel },
  ];
  return [ask({ type: "choose", title: `Run a loop? ${limited}.`, choices, dismissed: cancel })];
}
