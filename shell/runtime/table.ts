/** Tables of performers, which the compiler holds to be total. */
import type { Effect } from "../../core/protocol/effect.ts";

/** Something for each type of effect. A promise that one returns is work that `idle` waits for. */
export type Performers<E extends Effect> = {
  readonly [Type in E["type"]]: (effect: Extract<E, { type: Type }>) => void | Promise<unknown>;
};

export function performWith<E extends Effect>(performers: Performers<E>, effect: E): void | Promise<unknown> {
  return (performers[effect.type as E["type"]] as (effect: E) => void | Promise<unknown>)(effect);
}
