/** The `loop_designer` tool. The agent proposes and reports; it starts nothing and changes no limit. */
import type { Event } from "../event.ts";
import { adding, andThen, answer, type Around, inform, type Output, raise, reject, type Step } from "../reducer.ts";
import { describeProblems, INTEGER, object, oneOf, type Schema, STRING, TEXT, validate } from "../util/schema.ts";
import { clip, printable } from "../util/text.ts";
import { BLUEPRINT_SCHEMA, completeBlueprint, MAX_BLUEPRINT_LENGTH } from "./blueprint.ts";
import { catalogue } from "./catalogue.ts";
import { end } from "./ending.ts";
import { checkpoint } from "./iteration.ts";
import { checksOf, findLoop, type Iteration, type LoopState } from "./loop.ts";
import { NO_OPTIONS } from "./options.ts";
import { paused } from "./outcome.ts";
import { echo } from "./report.ts";
import { begin, obstacle, save } from "./start.ts";

const ACTION = object({ action: oneOf("save", "list", "checkpoint", "pause") }, { id: INTEGER });
const FIELDS: Readonly<Record<string, Schema>> = {
  save: BLUEPRINT_SCHEMA,
  checkpoint: object({ status: oneOf("done", "continue", "blocked"), progress: TEXT }, { nextPrompt: STRING }),
};
const MAX_CHECKPOINT_TEXT = 4000;

export function loopTool(state: LoopState, id: string, input: unknown, around: Around): Step<LoopState> {
  const refuse = (text: string): Step<LoopState> => [state, [reject(id, text)]];
  const given = input as { action: string; id?: number; autoStart?: unknown } & Partial<Iteration>;
  const malformed = validate(ACTION, input);
  const problems = malformed.length > 0 ? malformed : validate(FIELDS[given.action] ?? {}, input);
  if (problems.length > 0) {
    return refuse(`${describeProblems(problems)} Nothing was recorded; mend the call and repeat it.`);
  }
  const { run } = state;
  if (given.action === "list") return [state, [answer(id, catalogue(state))]];

  if (given.action === "save") {
    if (around.host.isChild) return refuse("A subagent cannot design or run loops.");
    if (run?.loop !== undefined) {
      return refuse(
        "A running loop's blueprint, checks and limits cannot change. End the iteration with a checkpoint.",
      );
    }
    const blueprint = completeBlueprint(input as object);
    if (JSON.stringify(blueprint).length > MAX_BLUEPRINT_LENGTH) {
      return refuse(`The blueprint is over ${MAX_BLUEPRINT_LENGTH} characters. Save a shorter one.`);
    }
    const checks = checksOf(blueprint.verification, state.unsaved?.options ?? NO_OPTIONS).filter(({ guarded }) =>
      guarded
    ).map((check) => ({ ...check, needsScripts: true }));
    return [state, [{
      type: "vet_checks",
      checks,
      event: { type: "blueprint_vetted", id, blueprint, autoStart: given.autoStart === true },
    }]];
  }

  if (run?.phase !== "working") {
    return refuse("No iteration is under way. Only the user starts a loop, with /loop-start.");
  }
  if ((given.id ?? run.loop) !== run.loop) {
    return refuse(`id: the running loop is ${run.loop}. Leave id out, and repeat the call.`);
  }
  if (given.action === "pause") {
    return end(state, { ...run, held: id, results: [] }, paused("the agent paused it"), around);
  }
  const text = (value = ""): string => clip(printable(value).trim(), MAX_CHECKPOINT_TEXT);
  return checkpoint(state, run, id, {
    status: given.status!,
    progress: text(given.progress),
    nextPrompt: text(given.nextPrompt),
  }, around);
}

export function vetted(
  state: LoopState,
  event: Extract<Event, { type: "blueprint_vetted" }>,
  around: Around,
): Step<LoopState> {
  const { id, blueprint, faults = [] } = event;
  if (faults.length > 0) {
    return [state, [reject(id, `Not saved. ${faults.join(" ")} Change the verification and save again.`)]];
  }
  if (state.run?.loop !== undefined) return [state, [reject(id, "Not saved: a loop is running.")]];
  const run = state.run?.phase === "designing" ? state.run : undefined;
  const { options = NO_OPTIONS, snapshot } = state.unsaved ?? {};
  return andThen(save(state, blueprint, { options, snapshot }), (saved): Step<LoopState> => {
    const loop = findLoop(saved, saved.latest)!;
    const summary = echo(blueprint.objective, blueprint.verification, options);
    if (run?.request.kind === "run") {
      const started: Output = {
        type: "tool_answer",
        id,
        text: `Saved as loop ${loop.id}. It starts now.`,
        shown: summary,
        endsRun: true,
      };
      return adding(begin(saved, run, loop, around), started);
    }
    const next = run ? { ...saved, run: undefined } : saved;
    const answered = (granted: boolean): Event => ({ type: "auto_start_answered", id, loop: loop.id, granted });
    if (!event.autoStart || !around.host.hasUI || obstacle(next, around)) return [next, [raise(answered(false))]];
    return [next, [{
      type: "confirm",
      title: `The agent wants to run loop ${loop.id}. Start it?`,
      message: summary,
      yes: answered(true),
      no: answered(false),
    }]];
  });
}

export function autoStartAnswered(
  state: LoopState,
  event: Extract<Event, { type: "auto_start_answered" }>,
  { running }: Around,
): Step<LoopState> {
  const { id, loop } = event;
  if (!event.granted || !running) {
    const text =
      `Saved as loop ${loop}, and not started. Do not begin the work: the user can run it with /loop-start ${loop}.`;
    return [state, [answer(id, text), inform(`Loop ${loop} is saved. Run it with /loop-start ${loop}.`)]];
  }
  const start = raise({ type: "loop_requested", request: { kind: "resume", id: loop, options: NO_OPTIONS } });
  return [state, [start, {
    type: "tool_answer",
    id,
    text: `Saved as loop ${loop}. End your turn; it starts then.`,
    endsRun: true,
  }]];
}
