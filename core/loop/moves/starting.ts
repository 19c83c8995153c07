/** The moves from the user's command to a loop's first iteration. */
import { paused } from "../../proof/proof.ts";
import { andThen, prompt, type Situation } from "../../reducer.ts";
import { loopPoint } from "../../rewind/timeline.ts";
import { paceOf } from "../claims.ts";
import { aimOf, checksOf, type Loop } from "../loop.ts";
import { baseOf, type Run, type RunBase, type RunIn, startingBest, type Underway } from "../run.ts";
import { blueprintFor, findLoop, type LoopState, record, saveLoop } from "../state.ts";
import { designPrompt } from "../wording.ts";
import { promptIteration } from "./iterating.ts";
import { end } from "./leaving.ts";
import type { Move } from "./triggers.ts";

export function becomePreparing(state: LoopState, run: RunBase): Move {
  const vetting = state.vettings + 1;
  const { request, options } = run;
  const blueprint = blueprintFor(state, request);
  const resumed = request.kind === "resume" && findLoop(state, request.id)!.outcome ? request.id : undefined;
  const point = loopPoint("objective" in request ? request.objective : blueprint!.objective, resumed);
  const runs = request.kind !== "design";
  return [{ ...state, vettings: vetting, run: { ...run, phase: "preparing", vetting } }, [
    ...runs ? [{ type: "take_snapshot", occasion: { type: "run", run: run.id }, point } as const] : [],
    {
      type: "vet_checks",
      vetting,
      checks: checksOf(blueprint?.verification ?? [], options),
      aim: runs ? aimOf(options) : undefined,
      ...paceOf(options),
    },
  ]];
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
  const counts = { iterations: 0, stalls: 0, mark: { time: 0, tokens: 0, cost: 0 } };
  const due: Run = { ...baseOf(run), phase: "due", loop: loop.id, ...counts, ...startingBest(loop, run) };
  return record({ ...state, run: due }, {
    type: "loop_start",
    id: loop.id,
    options: run.options,
    snapshot: run.tree?.snapshot,
  });
}

export function beginLoop(state: LoopState, run: RunBase, loop: Loop, { inTurn }: Situation): Move {
  return andThen(
    startLoop(state, run, loop),
    (next) => inTurn ? [next, []] : promptIteration(next, next.run as Underway),
  );
}
