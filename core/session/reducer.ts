/**
 * The session's setup, and whether the agent is in a turn.
 *
 * Invariant: a turn counts from the moment its prompt is asked for, so that a stop which comes before the host has
 * begun it still holds.
 */
import { siteOf } from "../guard/rules.ts";
import type { Signal } from "../protocol/signal.ts";
import { ask, complain, type Handlers, prompt, warn } from "../reducer.ts";
import { worstOf } from "./exit_code.ts";
import type { Setup } from "./setup.ts";

/** The state of the session reducer. */
export type SessionState = {
  readonly setup: Setup;
  readonly inTurn: boolean;
  /** Text that waits for an aborted turn to end. */
  readonly waitingText?: string;
  /** The exit code that each loop, refusal or failed turn of this process has come to. */
  readonly codes: Readonly<Record<string, number>>;
};

export const INITIAL_SESSION: SessionState = {
  setup: { ...siteOf({ cwd: "/", home: "/", tempDir: "/tmp" }), hasUI: false, isChild: false, ceilings: [] },
  inTurn: false,
  codes: {},
};

export const SESSION = {
  session_started: (state, { setup }) => [{ ...state, setup }, setup.noLoops ? [warn(setup.noLoops)] : []],
  setup_changed: (state, { setup }) => [{ ...state, setup }, []],
  turn_started: (state) => [{ ...state, inTurn: true, waitingText: undefined }, []],
  turn_ended: (state) => [{ ...state, inTurn: false }, []],
  prompt_ready: (state, { text }) => [{ ...state, inTurn: true }, [{ type: "prompt", text }]],
  turn_interrupted: (state) => [state, [{ type: "abort" }]],

  text_ready(state, { text, id }, { stopping }) {
    // The switch has stopped a loop. Text sent into its dying turn would be stranded.
    const next = { ...state, waitingText: stopping ? text : undefined };
    if (id !== undefined) return [next, [{ type: "pass_input", id, consumed: stopping }]];
    return [next, stopping ? [] : [prompt(text)]];
  },

  outcome_reached(state, { subject, code }) {
    const codes = { ...state.codes, [subject]: code };
    return [{ ...state, codes }, [{ type: "exit_code", code: worstOf(Object.values(codes)) }]];
  },

  file_exists(state, { save }, { setup }) {
    const { path } = save;
    if (!setup.hasUI) return [state, [complain(`${path} exists, and was not overwritten. Give another path.`)]];
    const yes: Signal = { type: "overwrite_confirmed", save };
    return [state, [ask({ type: "confirm", title: `Overwrite ${path}?`, message: "The file exists.", yes })]];
  },
  overwrite_confirmed: (state, { save }) => [state, [{ ...save, type: "save_file", overwrite: true }]],
} satisfies Handlers<SessionState>;
