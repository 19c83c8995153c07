/** The exit code of a process with no UI. */
import { EXIT_CODES } from "../proof/proof.ts";

/** Nothing started, or a turn outside a loop failed. */
export const FAILED = 1;

/** From worst to best: an error, a pause, a doubt, done. */
const ORDER = [FAILED, EXIT_CODES.paused, EXIT_CODES.review, EXIT_CODES.done];

export function worstOf(codes: readonly number[]): number {
  return ORDER.find((code) => codes.includes(code))!;
}
