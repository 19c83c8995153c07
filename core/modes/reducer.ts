/**
 * Which mode is in force.
 *
 * Invariants: `current` names a mode of `config`. Whenever the mode that should hold is unknown or in doubt, the
 * session falls to `ask`, never to the default. Only the user's events switch, unless `auto_mode_switch` is on.
 */
import type { Entry } from "../protocol/entry.ts";
import type { Signal } from "../protocol/signal.ts";
import {
  adding,
  andThen,
  answer,
  APPROVE,
  ask,
  complain,
  type Event,
  type Handlers,
  inform,
  type Output,
  raise,
  reduce,
  reject,
  type Situation,
  type Step,
  store,
  warn,
} from "../reducer.ts";
import { object, readAs, STRING } from "../util/schema.ts";
import { didYouMean, oneLine, sameJson } from "../util/text.ts";
import { changesIn, confirmChanges, lostRecords, offerProject, REFUSED, refuseFaults } from "./consent.ts";
import { subagentsFound } from "./delegation.ts";
import { flagForbids, HELD_BY_FLAG } from "./flag.ts";
import { type Config, findMode, isGuarded, isWorking, type Mode, type ModelChoice, usualWorkingMode } from "./mode.ts";

/** The state of the modes reducer. */
export type ModesState = {
  readonly config: Config;
  readonly current: string;
  /** The last working mode that the user named or worked in. */
  readonly working?: string;
  readonly beforeArch?: string;
  /** The model in use, and the user's own while a mode's stands in for it. */
  readonly model: ModelChoice;
  readonly ownModel?: ModelChoice;
  /** The session has just started: why it cannot start as it should, or nothing. */
  readonly starting?: readonly string[];
};

const FALLBACK = "ask";

export function initialModes(config: Config): ModesState {
  return { config, current: config.default_mode, model: {} };
}

export function currentMode({ config, current }: ModesState): Mode {
  return findMode(config, current) ?? findMode(config, FALLBACK) ?? config.modes[0]!;
}

/** Where "build" goes. */
export function workingMode(state: ModesState): Mode {
  const last = findMode(state.config, state.working);
  return last && isWorking(last) ? last : usualWorkingMode(state.config) ?? currentMode(state);
}

function modeNames(config: Config): string[] {
  return [...config.modes.map(({ mode }) => mode), "build"];
}

function resolveMode(state: ModesState, name: string): Mode | undefined {
  const wanted = name.trim().toLowerCase();
  return wanted === "build" ? workingMode(state) : findMode(state.config, wanted);
}

function unknownMode(config: Config, name: string): string {
  const names = modeNames(config);
  return `There is no mode "${oneLine(name, 40)}".${didYouMean(name, names) || ` The modes are ${names.join(", ")}.`}`;
}

export const MODES = {
  session_started(_, { read, previous = read.config, model }, { setup }) {
    // Neither a new session nor a restart is a way around the question about a changed permission.
    const { kept = previous, faults } = read;
    const starting = [...faults, ...lostRecords(kept)];
    const start = (config: Config): ModesState => ({ ...initialModes(config), model, starting });
    if (faults.length > 0) return [start(kept), []];
    const changes = changesIn(read, kept);
    return changes.length > 0
      ? [start(kept), [confirmChanges(read, changes, setup)]]
      : [start(read.config), offerProject(read, setup)];
  },
  restored: (state, { entries, modeInDoubt }, situation) =>
    restore(state, entries.findLast((entry) => entry.type === "mode"), modeInDoubt, situation),
  // A host may save every change of model as the user's default.
  session_ending: (state) => [state, state.ownModel ? [{ type: "use_model", model: state.ownModel }] : []],
  model_selected: (state, { model }) => [{ ...state, model: { ...state.model, ...model } }, []],

  mode_named(state, { name }, situation) {
    const mode = resolveMode(state, name);
    if (mode) return flagForbids(situation, mode) ? [state, [complain(HELD_BY_FLAG)]] : switchTo(state, mode, false);
    // With nobody to see the error, the messages that follow must not run in a wider mode than was meant.
    const fallback = situation.setup.hasUI || !isWorking(situation.mode) ? undefined : findMode(state.config, FALLBACK);
    return adding(fallback ? switchTo(state, fallback, false) : [state, []], complain(unknownMode(state.config, name)));
  },
  cycle_pressed(state, _, { mode, config: { modes } }) {
    return switchTo(state, modes[(modes.indexOf(mode) + 1) % modes.length]!, true);
  },
  arch_left(state) {
    if (state.current !== "arch") return [state, [inform(`Not in arch mode: the mode is ${state.current}.`)]];
    return [state, [raise({ type: "mode_named", name: findMode(state.config, state.beforeArch)?.mode ?? "build" })]];
  },
  mode_picker_opened(state, _, { setup, config, pendingPlan }) {
    return [state, [
      setup.hasUI
        ? picker(state, pendingPlan)
        : inform(`Mode: ${state.current}. Name one of ${modeNames(config).join(", ")}.`),
    ]];
  },
  request_starting: (state, _, { mode }) =>
    isWorking(mode) ? remember(state, { ...state, working: state.current }) : [state, []],

  own_tool_called: (state, { id, tool, input }, situation) =>
    tool === "request_mode_switch" ? requestSwitch(state, id, input, situation) : [state, []],
  switch_answered(state, { id, name, granted }) {
    const mode = granted ? findMode(state.config, name) : undefined;
    if (!mode) return [state, [answer(id, `The user declined. The mode is still ${state.current}.`)]];
    return adding(switchTo(state, mode, false), answer(id, `The mode is now ${mode.mode}.`));
  },

  subagents_found: (state, input, situation) => [state, subagentsFound(input, situation)],
  agents_accepted: (state, { names }) => [state, [{ type: "copy_agents", names }]],

  turn_ended: (state) => [state, [{ type: "read_config", asked: false }]],
  config_read(state, { read, asked }, { setup }) {
    if (read.faults.length > 0) return adding(reconfigure(state, read.kept ?? state.config), refuseFaults(read));
    const kept = read.kept ?? (asked ? read.config : state.config);
    const changes = changesIn(read, kept);
    if (changes.length === 0) return [state, [raise({ type: "config_confirmed", read })]];
    return adding(reconfigure(state, kept), confirmChanges(read, changes, setup));
  },
  config_confirmed: (state, { read }, { setup }) =>
    adding(reconfigure(state, read.config), inform("Reloaded the modes and config."), ...offerProject(read, setup)),
  config_refused: (state) => [state, [inform(REFUSED)]],
  project_accepted: (state, { offer: { config, sources } }) =>
    adding(reconfigure(state, config), { type: "accept_config", sources }, inform("The project's config is in force.")),
} satisfies Handlers<ModesState>;

/** Switches modes, and keeps the config and the model in step with the mode. */
export function stepModes(state: ModesState, event: Event, situation: Situation): Step<ModesState> {
  return reduce<ModesState>(MODES, state, event, situation);
}

const SWITCH_INPUT = object({ mode: STRING }, { reason: STRING });

function entryOf({ current, working, beforeArch, ownModel }: ModesState): Entry {
  return { type: "mode", mode: current, working, beforeArch, ownModel };
}

function remember(before: ModesState, after: ModesState): Step<ModesState> {
  return [after, sameJson(entryOf(before), entryOf(after)) ? [] : [store(entryOf(after))]];
}

function switchTo(state: ModesState, mode: Mode, cycled: boolean): Step<ModesState> {
  const changed = mode.mode !== state.current;
  const [next, outputs] = useModel({
    ...state,
    current: mode.mode,
    working: !cycled && isWorking(mode) ? mode.mode : state.working,
    beforeArch: changed && mode.mode === "arch" ? state.current : state.beforeArch,
  }, changed);
  return adding(remember(state, next), ...outputs, ...changed ? [raise({ type: "mode_changed" })] : []);
}

/** Puts the user's own model back, and then the mode's in its place if it has one. */
function useModel(state: ModesState, needed: boolean): Step<ModesState> {
  const mode = currentMode(state);
  if (!needed || !(state.ownModel ?? mode.model ?? mode.thinking)) return [state, []];
  const own = state.ownModel ?? state.model;
  const model = { model: mode.model ?? own.model, thinking: mode.thinking ?? own.thinking };
  return [{ ...state, model, ownModel: mode.model ?? mode.thinking ? own : undefined }, [{ type: "use_model", model }]];
}

function restore(
  state: ModesState,
  stored: Extract<Entry, { type: "mode" }> | undefined,
  inDoubt: boolean,
  { setup }: Situation,
): Step<ModesState> {
  const { config, starting } = state;
  const base: ModesState = {
    config,
    current: stored?.mode ?? "",
    working: stored?.working,
    beforeArch: stored?.beforeArch,
    model: state.model,
    ownModel: state.ownModel ?? stored?.ownModel,
  };
  const flag = starting && setup.flag;
  // A child starts where its parent stands. The ceiling holds whatever mode it then takes.
  const parent = setup.ceilings.at(-1)?.mode;
  const inherited = parent && (isGuarded(parent) ? findMode(config, parent.mode)?.mode ?? FALLBACK : "yolo");
  const name = flag ?? stored?.mode ?? inherited ?? config.default_mode;
  const wanted = resolveMode(base, name);
  const faults = [...starting ?? [], ...wanted ? [] : [unknownMode(config, name)]];
  const doubted = inDoubt && flag === undefined && wanted?.mode !== "plan";
  const mode = wanted && faults.length === 0 && !doubted ? wanted : currentMode({ ...base, current: FALLBACK });
  const working = flag !== undefined && isWorking(mode) ? mode.mode : base.working;
  const [next, outputs] = useModel({ ...base, current: mode.mode, working }, true);
  const said = faults.length > 0 ? [complain([...faults, `The session is in ${mode.mode} mode.`].join("\n"))] : [];
  return adding(remember(base, next), ...outputs, ...said);
}

function picker({ config, current }: ModesState, plan: number | undefined): Output {
  const width = Math.max(...config.modes.map(({ mode }) => mode.length));
  const choices = config.modes.map(({ mode, description }) => ({
    label: `${mode.padEnd(width)}  ${oneLine(description, 72 - width)}`.trimEnd(),
    signal: { type: "mode_named", name: mode } as const,
  }));
  const approving = plan === undefined
    ? []
    : [{ label: APPROVE, signal: { type: "build_asked", task: "", start: true, plan } as const }];
  return ask({ type: "choose", title: `Mode (now ${current})`, choices: [...choices, ...approving] });
}

function requestSwitch(
  state: ModesState,
  id: string,
  input: unknown,
  { setup, pendingPlan: plan }: Situation,
): Step<ModesState> {
  const given = readAs(SWITCH_INPUT, input);
  if (typeof given === "string") return [state, [reject(id, `${given} Mend the call and repeat it.`)]];
  const { mode: name, reason = "" } = given;
  const mode = resolveMode(state, name);
  if (!mode) return [state, [reject(id, unknownMode(state.config, name))]];
  if (mode.mode === state.current) return [state, [answer(id, `The mode is already ${mode.mode}.`)]];
  const answered = (granted: boolean): Signal => ({ type: "switch_answered", id, name: mode.mode, granted });
  if (!setup.hasUI) {
    return [state, [reject(id, `Refused: there is no user here to agree. The mode is still ${state.current}.`)]];
  }
  if (state.config.auto_mode_switch) {
    return [state, [raise(answered(true)), inform(`The agent switched to ${mode.mode} mode.`)]];
  }
  const title = `Switch from ${state.current} to ${mode.mode} mode?`;
  const message = `The agent asks: ${oneLine(reason, 400)}`;
  if (plan === undefined || !isWorking(mode)) {
    return [state, [
      ask({ type: "confirm", title, message, cautious: true, yes: answered(true), no: answered(false) }),
    ]];
  }
  const choices = [
    { label: "No", signal: answered(false) },
    { label: APPROVE, signal: { type: "switch_approved", id, name: mode.mode, plan } as const },
    { label: "Switch, with the plan unapproved", signal: answered(true) },
  ];
  return [state, [ask({ type: "choose", title: `${title}\n${message}`, choices, dismissed: answered(false) })]];
}

function reconfigure(state: ModesState, config: Config): Step<ModesState> {
  const next = { ...state, config };
  const [before, after] = [currentMode(state), currentMode(next)];
  if (after.mode !== state.current) {
    return adding(
      switchTo(next, after, false),
      warn(`The mode ${state.current} is gone. The session is in ${after.mode} mode.`),
    );
  }
  const modelChanged = before.model !== after.model || before.thinking !== after.thinking;
  return andThen(useModel(next, modelChanged), (used) => remember(state, used));
}
