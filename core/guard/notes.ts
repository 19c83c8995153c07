/** The notes around a tool's result: what a jail or a watch found, and the stand-down. */
import { type EventOf, type Situation, type Step, warn } from "../reducer.ts";
import type { GuardState } from "./state.ts";
import { jailNote, standDown, watchReport } from "./wording.ts";

export function annotate(
  state: GuardState,
  event: EventOf<"tool_finished">,
  situation: Situation,
): Step<GuardState> {
  const { id, failed, jailed, watched } = event;
  const { mode, setup } = situation;
  const report = watched?.strays.length ? watchReport(mode.mode, watched.restore, watched.strays, setup) : undefined;
  const next = report ? { ...state, standDown: true } : state;
  const before = next.standDown && (!failed || report) ? standDown(mode.mode) : undefined;
  const after = jailed ? jailNote(jailed, event, mode.jail_network) || undefined : report?.split("\n")[0];
  return [next, [...report ? [warn(report)] : [], { type: "annotate_result", id, before, after }]];
}
