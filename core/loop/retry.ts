/** Which of a provider's errors pass by themselves, and how long to wait for that. */
import { formatTime } from "../util/format.ts";
import { oneLine } from "../util/text.ts";
import { duration } from "./options.ts";
import type { Failures, RunBase } from "./run.ts";

/** Without `--for`, a loop waits this long from the first error of a row. */
const PATIENCE = 10 * 60_000;
const FIRST_DELAY = 5000;
const LONGEST_DELAY = 60_000;

const REFUSED = /^\W*(40[0-7]|41\d|422)\b/;
/** A rate limit's text may use these words too, so they count only where no time to try again is named. */
const LASTING =
  /insufficient.?quota|credit balance|invalid.{0,12}key|unauthori[sz]ed|context.{0,20}(length|window)|(?<!(took|takes|taking|waited) )too long/i;
const BILLING = /billing/i;
const RATE_LIMIT = /rate.?limit|too many requests|throttl|overload|per.?(sec|min|hour|day)/i;
const PASSING = new RegExp(
  [
    "\\b(408|409|425|429|5\\d\\d)\\b|rate.?limit|usage.?limit|too many requests|throttl|resource.?exhausted|overload|capacity|unavailable|try again",
    "server.?error|internal.?error|bad gateway|too long|timed?.?out|connection|network|socket|fetch failed|terminated|ECONN|ENOTFOUND|EAI_AGAIN|EPIPE",
    "stream.{0,30}(ended|closed|cut)|ended (without|before)|premature",
  ].join("|"),
  "i",
);

function isLasting(error: string): boolean {
  return LASTING.test(error) || (BILLING.test(error) && !RATE_LIMIT.test(error)) || !PASSING.test(error);
}

/** When the provider says that it will take requests again, if its message does. */
function resetIn(error: string, now: number): number | undefined {
  const epoch = /reset\w*\W{1,5}(\d{10})\b|\|(\d{10})\b/i.exec(error);
  if (epoch) return Number(epoch[1] ?? epoch[2]) * 1000;
  const said =
    /(?:try again|retry|resets?)(?:[\W_]{1,3}(?:in|after|delay))?\W{1,4}((?:\d+(?:\.\d+)? ?(?:ms|s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?)(?![a-z])(?:,? (?=\d))?)+)/i
      .exec(error);
  const seconds = /retry.?after\W{1,4}(\d+)\b|resets_in_seconds\W{1,4}(\d+)/i.exec(error);
  const delay = said ? duration(said[1]!.replace(/[, ]/g, "")) : Number(seconds?.[1] ?? seconds?.[2]) * 1000;
  return delay > 0 ? now + delay : undefined;
}

/** When to try again after this error, or why the loop must pause. */
export function retryTime(
  run: RunBase,
  error: string,
  failures: Failures,
  now: number,
  resetAt?: number,
): number | string {
  const failed = `the model's provider failed: ${oneLine(error, 300)}`;
  const text = error.slice(0, 2000).replace(/https?:\/\/[^\s"']*/g, "");
  const named = resetIn(text, now);
  if (REFUSED.test(text) || (named === undefined && isLasting(text))) return failed;
  const deadline = run.options.time === undefined ? failures.since + PATIENCE : run.startedAt + run.options.time;
  const reset = resetAt ?? named;
  if (reset !== undefined && reset >= deadline) {
    return `${failed} (it resets in ${formatTime(reset - now)}, which is longer than this run may wait)`;
  }
  if (now >= deadline) return `${failed} (it was tried for ${formatTime(now - failures.since)})`;
  const backOff = now + Math.min(FIRST_DELAY * 2 ** (failures.count - 1), LONGEST_DELAY);
  return reset !== undefined && reset > now ? Math.max(reset, now + 1000) : Math.min(backOff, deadline);
}
