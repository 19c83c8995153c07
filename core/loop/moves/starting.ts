/** The moves from the user's command to a loop's first iteration. */
import { paused } from "../../proof/proof.ts";
import { adding, andThen, inform, prompt, type Situation } from "../../reducer.ts";
import { loopPoint } from "../../rewind/timeline.ts";
import { filesOf, hasSameAim, unfinishedWork } from "../aim.ts";
import { paceOf } from "../claims.ts";
import { aimOf, checksOf, type Loop } from "../loop.ts";
import { NO_OPTIONS } from "../options.ts";
import { baseOf, type Run, type RunBase, type RunIn, startingBest, type Underway } from "../run.ts";
import { blueprintFor, findLoop, type LoopState, record, saveLoop } from "../state.ts";
import { designPrompt } from "../wording.ts";
import { promptIteration } from "./iterating.ts";
import { end, noteUndone } from "./leaving.ts";
import type { Move, Triggers } from "./triggers.ts";

export function becomePreparing(state: LoopState, run: RunBase): Move {
  const vetting = state.vettings + 1;
  const { request, options } = run;
  const blueprint = blueprintFor(state, request);
  const resumed = request.kind === "resume" && findLoop(state, request.id)!.outcome ? request.id : undefined;
  const point = loopPoint("objective" in request ? request.objective : blueprint!.objective, resumed);
  const runs = request.kind !== "design";
  const earlier = findLoop(state, resumed);
  const sameAim = earlier && hasSameAim(earlier, options) &&
    { unfinished: unfinishedWork(earlier), unit: earlier.firstValue === undefined ? undefined : earlier.unit ?? "" };
  return [{ ...state, vettings: vetting, run: { ...run, phase: "preparing", vetting } }, [
    ...runs ? [{ type: "take_snapshot", occasion: { type: "run", run: run.id }, point } as const] : [],
    {
      type: "vet_checks",
      vetting,
      checks: checksOf(blueprint?.verification ?? [], options),
      aim: runs ? aimOf(options) : undefined,
      ...sameAim,
      report: runs ? options.report : undefined,
      ...paceOf(options),
    },
  ]];
}

export function takeVetting(
  state: LoopState,
  preparing: RunIn<"preparing">,
  { faults, value, unit, line, undone, reportFault }: Triggers["vetted"],
  situation: Situation,
): Move {
  const { request } = preparing;
  if (reportFault) return end(state, { ...preparing, options: NO_OPTIONS }, paused(reportFault), situation);
  const resumed = request.kind === "resume" ? findLoop(state, request.id) : undefined;
  const takenBack: Move = resumed && undone
    ? noteUndone(state, resumed, situation, filesOf(undone.paths))
    : [state, []];
  const run = { ...preparing, vetting: undefined, first: value, unit, tree: undone?.tree ?? preparing.tree };
  const said = line === undefined
    ? []
    : [inform(`The number is now ${value}${unit ? ` ${unit}` : ""}, from this line: ${line}`)];
  return andThen(
    adding(takenBack, ...said),
    (next) =>
      faults.length > 0 ? end(next, run, paused(faults.join(" ")), situation) : leavePreparing(next, run, situation),
  );
}

/** A design need not wait for the snapshot, as no tool runs before it is taken. */
export function leavePreparing(state: LoopState, preparing: RunIn<"preparing">, situation: Situation): Move {
  const { vetting, ...run } = preparing;
  const { request, options, tree } = run;
  if (vetting !== undefined || !(tree || "objective" in request)) return [{ ...state, run: preparing }, []];
  if (run.first !== undefined && !tree?.snapshot) {
    return end(state, preparing, paused("without snapshots, a worse result could not be taken back"), situation);
  }
  if ("objective" in request) {
    const unsaved = { run: run.id, options, snapshot: tree?.snapshot, words: [request.objective] };
    const designing: Run = { ...run, phase: "designing", requests: 0 };
    return [{ ...state, unsaved, run: designing }, [prompt(designPrompt(request.objective, request.kind === "run"))]];
  }
  if (request.kind === "resume") return beginLoop(state, run, findLoop(state, request.id)!, situation);
  const { blueprint, plan } = request;
  const origin = situation.plan?.id === plan ? situation.plan?.baseline : undefined;
  return andThen(
    saveLoop(state, { blueprint, options, plan, origin }),
    (next) => beginLoop(next, run, findLoop(next, next.latest)!, situation),
  );
}

export function startLoop(state: LoopState, run: RunBase, loop: Loop): Move {
  const { options, tree, first: value, unit } = run;
  const started = record(state, { type: "loop_start", id: loop.id, options, snapshot: tree?.snapshot, value, unit });
  return andThen(started, (next) => {
    const counts = { iterations: 0, stalls: 0, mark: { time: 0, tokens: 0, cost: 0 } };
    const best = startingBest(findLoop(next, loop.id)!, run);
    return [{ ...next, run: { ...baseOf(run), phase: "due", loop: loop.id, ...counts, ...best } }, []];
  });
}

export function beginLoop(state: LoopState, run: RunBase, loop: Loop, { inTurn }: Situation): Move {
  return andThen(
    startLoop(state, run, loop),
    (next) => inTurn ? [next, []] : promptIteration(next, next.run as Underway),
  );
}
