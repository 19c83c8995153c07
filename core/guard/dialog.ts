/** The dialog that puts a block to the user. */
import { isWorking } from "../modes/mode.ts";
import type { Dialog, Signal } from "../protocol/signal.ts";
import { APPROVE, type EventOf, type Situation } from "../reducer.ts";
import { clip, lines } from "../util/text.ts";
import type { Block } from "./block.ts";
import type { Asked } from "./state.ts";
import { describeGrant } from "./wording.ts";

export function blockDialog({ id, call }: Asked, verdict: Block, situation: Situation): Dialog {
  const { mode, working, setup, pendingPlan } = situation;
  const pick = (choice: EventOf<"block_answered">["choice"]): Signal => ({
    type: "block_answered",
    id,
    choice,
    mode: mode.mode,
    plan: pendingPlan,
  });
  const choices = [
    { label: "Block", signal: pick("block") },
    { label: "Allow once", signal: pick("once") },
    ...verdict.grant
      ? [
        { label: `Allow for this session: ${describeGrant(verdict.grant, setup)}`, signal: pick("session") },
        { label: `Always allow in this project: ${describeGrant(verdict.grant, setup)}`, signal: pick("always") },
      ]
      : [],
    { label: "Block, and say what to do instead", signal: pick("instruct") },
    ...pendingPlan === undefined ? [] : [{ label: APPROVE, signal: pick("approve") }],
    ...working.mode !== mode.mode && !isWorking(mode)
      ? [{
        label: `Switch to ${working.mode} mode${pendingPlan === undefined ? "" : ", with the plan unapproved"}`,
        signal: pick("switch"),
      }]
      : [],
  ];
  const whole = call.text !== undefined && !verdict.fault.includes(call.text) && `\n${clip(call.text, 1500)}`;
  const title = lines(`${mode.mode} mode blocks this: ${verdict.fault}`, whole);
  return { type: "choose", title, choices, dismissed: pick("block") };
}
