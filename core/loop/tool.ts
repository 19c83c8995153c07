/** The `loop_designer` tool. The agent proposes and reports; it starts nothing and changes no limit. */
import { paused } from "../proof/proof.ts";
import type { Signal } from "../protocol/signal.ts";
import { CHECKPOINT_STATUS, LOOP_ACTION } from "../protocol/tools.ts";
import {
  adding,
  andThen,
  answer,
  ask,
  type EventOf,
  inform,
  raise,
  reject,
  type Situation,
  type Step,
} from "../reducer.ts";
import { INTEGER, object, readAs, STRING, TEXT } from "../util/schema.ts";
import { BLUEPRINT_SCHEMA, completeBlueprint, MAX_BLUEPRINT_LENGTH } from "./blueprint.ts";
import { catalogue } from "./catalogue.ts";
import { paceOf } from "./claims.ts";
import { checkpointText, checksOf } from "./loop.ts";
import { drive } from "./machine.ts";
import { end } from "./moves/leaving.ts";
import { NO_OPTIONS } from "./options.ts";
import { obstacle } from "./request.ts";
import { loopIdOf } from "./run.ts";
import { findLoop, type LoopState, type Save, saveDesign } from "./state.ts";
import { echo } from "./widget.ts";

const ACTION = object({ action: LOOP_ACTION }, { id: INTEGER });
const CHECKPOINT = object({ status: CHECKPOINT_STATUS, progress: TEXT }, { nextPrompt: STRING });

function malformed(problems: string): string {
  return `${problems} Nothing was recorded; mend the call and repeat it.`;
}

export function loopTool(state: LoopState, id: string, input: unknown, situation: Situation): Step<LoopState> {
  const refuse = (text: string): Step<LoopState> => [state, [reject(id, text)]];
  const given = readAs(ACTION, input);
  if (typeof given === "string") return refuse(malformed(given));
  if (given.action === "list") return [state, [answer(id, catalogue(state))]];
  if (given.action === "save") return propose(state, id, input, situation);

  const said = given.action === "checkpoint" ? readAs(CHECKPOINT, input) : undefined;
  if (typeof said === "string") return refuse(malformed(said));
  const { run } = state;
  if (run?.phase !== "working") {
    return refuse("No iteration is under way. Only the user starts a loop, with /loop-start.");
  }
  if ((given.id ?? run.loop) !== run.loop) {
    return refuse(`id: the running loop is ${run.loop}. Leave id out, and repeat the call.`);
  }
  if (!said) return end(state, run, paused("the agent paused it"), situation, { call: id });
  const { status, progress, nextPrompt } = said;
  const cleaned = { status, progress: checkpointText(progress), nextPrompt: checkpointText(nextPrompt) };
  return drive(state, "checkpoint", { id, said: cleaned }, situation);
}

function propose(state: LoopState, id: string, input: unknown, { setup }: Situation): Step<LoopState> {
  const refuse = (text: string): Step<LoopState> => [state, [reject(id, text)]];
  const given = readAs(BLUEPRINT_SCHEMA, input);
  if (typeof given === "string") return refuse(malformed(given));
  if (setup.isChild) return refuse("A subagent cannot design or run loops.");
  if (loopIdOf(state.run) !== undefined) {
    return refuse("A running loop's blueprint, checks and limits cannot change. End the iteration with a checkpoint.");
  }
  const blueprint = completeBlueprint(given);
  if (JSON.stringify(blueprint).length > MAX_BLUEPRINT_LENGTH) {
    return refuse(`The blueprint is over ${MAX_BLUEPRINT_LENGTH} characters. Save a shorter one.`);
  }
  const checks = checksOf(blueprint.verification, state.unsaved?.options ?? NO_OPTIONS)
    .filter(({ guarded }) => guarded).map((check) => ({ ...check, needsScripts: true }));
  const vetting = state.vettings + 1;
  const save = { vetting, id, blueprint, autoStart: "autoStart" in given && given.autoStart === true };
  return [{ ...state, vettings: vetting, saves: [...state.saves, save] }, [{
    type: "vet_checks",
    vetting,
    checks,
    ...paceOf(NO_OPTIONS),
  }]];
}

export function vetted(
  before: LoopState,
  save: Save,
  faults: readonly string[],
  situation: Situation,
): Step<LoopState> {
  const { id, blueprint } = save;
  const state = { ...before, saves: before.saves.filter((each) => each !== save) };
  if (faults.length > 0) {
    return [state, [reject(id, `Not saved. ${faults.join(" ")} Change the verification and save again.`)]];
  }
  if (loopIdOf(state.run) !== undefined) return [state, [reject(id, "Not saved: a loop is running.")]];
  const { options = NO_OPTIONS } = state.unsaved ?? {};
  const summary = echo(blueprint.objective, blueprint.verification, options);
  const saved = andThen(
    saveDesign(state, blueprint),
    (next) => drive(next, "saved", { loop: findLoop(next, next.latest)! }, situation),
  );
  const [next] = saved;
  const loop = next.latest!;
  if (loopIdOf(next.run) === loop) {
    const text = `Saved as loop ${loop}. It starts now.`;
    return adding(saved, { type: "tool_answer", id, text, shown: summary, endsTurn: true });
  }
  const answered = (granted: boolean): Signal => ({ type: "auto_start_answered", id, loop, granted });
  if (!save.autoStart || !situation.setup.hasUI || obstacle(next, situation.setup)) {
    return adding(saved, raise(answered(false)));
  }
  const title = `The agent wants to run loop ${loop}. Start it?`;
  return adding(saved, ask({ type: "confirm", title, message: summary, yes: answered(true), no: answered(false) }));
}

export function autoStartAnswered(
  state: LoopState,
  { id, loop, granted }: EventOf<"auto_start_answered">,
  { inTurn }: Situation,
): Step<LoopState> {
  if (!granted || !inTurn) {
    const text =
      `Saved as loop ${loop}, and not started. Do not begin the work: the user can run it with /loop-start ${loop}.`;
    return [state, [answer(id, text), inform(`Loop ${loop} is saved. Run it with /loop-start ${loop}.`)]];
  }
  return [state, [
    raise({ type: "loop_requested", request: { kind: "resume", id: loop, options: NO_OPTIONS } }),
    { type: "tool_answer", id, text: `Saved as loop ${loop}. End your turn; it starts then.`, endsTurn: true },
  ]];
}
