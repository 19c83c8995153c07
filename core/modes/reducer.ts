/**
 * Which mode is in force.
 *
 * Invariants: `current` names a mode of `config`. Whenever the mode that should hold is unknown or in doubt, the
 * session falls to `ask`, never to the default. Only the user's events switch, unless `auto_mode_switch` is on.
 */
import type { Entry } from "../entry.ts";
import type { Event } from "../event.ts";
import {
  adding,
  andThen,
  answer,
  type Around,
  complain,
  inform,
  type Output,
  raise,
  reject,
  type Step,
  store,
  warn,
} from "../reducer.ts";
import { didYouMean, oneLine, sameJson } from "../util/text.ts";
import type { ConfigResult } from "./config.ts";
import { flagForbids, HELD_BY_FLAG } from "./flag.ts";
import { type Config, findMode, isGuarded, isWorking, type Mode, type ModelChoice } from "./mode.ts";
import { permissionChanges } from "./permissions.ts";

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
  const candidates = [state.working, state.config.default_mode, "code"].map((name) => findMode(state.config, name));
  return [...candidates, ...state.config.modes].find((mode) => mode && isWorking(mode)) ?? currentMode(state);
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

/** Switches modes, and keeps the config and the model in step with the mode. */
export function stepModes(state: ModesState, event: Event, around: Around): Step<ModesState> {
  const { config } = state;
  switch (event.type) {
    case "session_started": {
      const { read, previous = read.config, model } = event;
      // `/new` and `/reload` are no way around the question about a changed permission.
      const unconfirmed = read.faults.length === 0 && previous !== read.config &&
        permissionChanges(previous, read.config).length > 0;
      const started = { ...initialModes(unconfirmed ? previous : read.config), model, starting: read.faults };
      return [started, unconfirmed ? [raise({ type: "config_read", read, asked: false })] : []];
    }
    case "restored":
      return restore(state, event.entries.findLast((entry) => entry.type === "mode"), event.modeInDoubt, around);
    case "session_ending":
      // One host saves every change of model as the user's default.
      return [state, state.ownModel ? [{ type: "use_model", model: state.ownModel }] : []];
    case "model_selected":
      return [{ ...state, model: { ...state.model, ...event.model } }, []];

    case "mode_named": {
      const mode = resolveMode(state, event.name);
      if (mode) return flagForbids(around, mode) ? [state, [complain(HELD_BY_FLAG)]] : switchTo(state, mode, false);
      // With nobody to see the error, the messages that follow must not run in a wider mode than was meant.
      const fallback = around.host.hasUI || !isWorking(around.mode) ? undefined : findMode(config, FALLBACK);
      return adding(
        fallback ? switchTo(state, fallback, false) : [state, []],
        complain(unknownMode(config, event.name)),
      );
    }
    case "cycle_pressed":
      return switchTo(state, config.modes[(config.modes.indexOf(around.mode) + 1) % config.modes.length]!, true);
    case "arch_left":
      if (state.current !== "arch") return [state, [inform(`Not in arch mode: the mode is ${state.current}.`)]];
      return [state, [raise({ type: "mode_named", name: findMode(config, state.beforeArch)?.mode ?? "build" })]];
    case "mode_picker_opened":
      return [state, [
        around.host.hasUI
          ? picker(state)
          : inform(`Mode: ${state.current}. Name one of ${modeNames(config).join(", ")}.`),
      ]];
    case "request_starting":
      return isWorking(around.mode) ? remember(state, { ...state, working: state.current }) : [state, []];

    case "own_tool_called":
      return event.tool === "request_mode_switch" ? requestSwitch(state, event.id, event.input, around) : [state, []];
    case "switch_answered": {
      const mode = event.granted ? findMode(config, event.name) : undefined;
      if (!mode) return [state, [answer(event.id, `The user declined. The mode is still ${state.current}.`)]];
      return adding(switchTo(state, mode, false), answer(event.id, `The mode is now ${mode.mode}.`));
    }

    case "run_ended":
      return [state, [{ type: "read_config", asked: false }]];
    case "config_read":
      return reconfigure(state, event.read, event.asked, around);
    case "config_confirmed":
      return reconfigure(state, event.read, true, around);
    default:
      return [state, []];
  }
}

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
  { host }: Around,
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
  const flag = starting && host.flag;
  // A child starts where its parent stands. The ceiling holds whatever mode it then takes.
  const parent = host.ceilings.at(-1)?.mode;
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

function picker({ config, current }: ModesState): Output {
  const width = Math.max(...config.modes.map(({ mode }) => mode.length));
  const choices = config.modes.map(({ mode, description }) => ({
    label: `${mode.padEnd(width)}  ${oneLine(description, 72 - width)}`.trimEnd(),
    event: { type: "mode_named", name: mode } as const,
  }));
  return { type: "choose", title: `Mode (now ${current})`, choices };
}

function requestSwitch(state: ModesState, id: string, input: unknown, { host }: Around): Step<ModesState> {
  const { mode: name = "", reason = "" } = (input ?? {}) as { mode?: unknown; reason?: unknown };
  const mode = resolveMode(state, String(name));
  if (!mode) return [state, [reject(id, unknownMode(state.config, String(name)))]];
  if (mode.mode === state.current) return [state, [answer(id, `The mode is already ${mode.mode}.`)]];
  const answered = (granted: boolean): Event => ({ type: "switch_answered", id, name: mode.mode, granted });
  if (!host.hasUI) {
    return [state, [reject(id, `Refused: there is no user here to agree. The mode is still ${state.current}.`)]];
  }
  if (state.config.auto_mode_switch) {
    return [state, [raise(answered(true)), inform(`The agent switched to ${mode.mode} mode.`)]];
  }
  const title = `Switch from ${state.current} to ${mode.mode} mode?`;
  const message = `The agent asks: ${oneLine(String(reason), 400)}`;
  return [state, [{ type: "confirm", title, message, yes: answered(true), no: answered(false) }]];
}

function reconfigure(state: ModesState, read: ConfigResult, asked: boolean, { host }: Around): Step<ModesState> {
  if (read.faults.length > 0) {
    return [state, [complain([...read.faults, "The last good config stays in force."].join("\n"))]];
  }
  const changes = asked ? [] : permissionChanges(state.config, read.config);
  if (changes.length > 0) {
    if (!host.hasUI) {
      return [state, [warn("A config file changed a permission. With nobody to confirm it, it is not applied.")]];
    }
    const message = [
      ...changes.slice(0, 12),
      ...changes.length > 12 ? [`and ${changes.length - 12} more`] : [],
      "The agent may have made this edit.",
    ];
    const yes: Event = { type: "config_confirmed", read };
    return [state, [{ type: "confirm", title: "Apply the changed permissions?", message: message.join("\n"), yes }]];
  }
  const next = { ...state, config: read.config };
  const [before, after] = [currentMode(state), currentMode(next)];
  const reloaded = inform("Reloaded the modes and config.");
  if (after.mode !== state.current) {
    return adding(
      switchTo(next, after, false),
      warn(`The mode ${state.current} is gone. The session is in ${after.mode} mode.`),
    );
  }
  const modelChanged = before.model !== after.model || before.thinking !== after.thinking;
  return adding(andThen(useModel(next, modelChanged), (used) => remember(state, used)), reloaded);
}
