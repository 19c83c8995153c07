/** What the user's words mean for the mode. Code decides this, never the model, and in doubt they mean nothing. */
import { nearest } from "../util/text.ts";
import { FOREIGN_LOOKALIKES, type Phrases, SPACED, UNSPACED } from "./languages.ts";
import { ASIDES, BUILD, FILLER, GO, LOOKALIKES, NOT_A_RIDER, RIDER, YES } from "./phrases.ts";

/**
 * `plan` and `build` hold in any mode. An `approval` holds only in plan mode: it is an order to `build`, to `go` on, or a
 * bare `yes`. A `rider` is a clear approval followed by a `note` on how to work, and approves nothing until the user
 * confirms it. A `near_miss` has approving words and something else.
 */
export type Reading =
  | { readonly type: "plan" | "build" | "near_miss" | "other" }
  | { readonly type: "rider"; readonly note: string }
  | { readonly type: "approval"; readonly strength: "build" | "go" | "yes" };

const MAX_WORDS = 32;
/** One slip away from these there is no other word that an approval could be mistaken for. */
const OFTEN_MISTYPED = ["ahead", "proceed", "approved", "implement", "please"];

/** After "plan", these begin the thing to be planned. */
const OBJECT = /^(an?|the|this|that|these|those|it|my|our|some|out|ahead|for|how|what|which|where|whether|\w+ing)$/;
/** These show that "plan" is a noun: `plan is fine`, `Plan A instead`, `plan output shows a scan`. */
const VERB = new RegExp(
  "^(is|isnt|was|wasnt|are|has|had|have|looks?|looked|seems?|sounds?|needs?|should|would|wont|will|can|cant|could|does|" +
    "doesnt|did|didnt|must|might|may|feels?|works?|fails?|failed|says?|said|shows?|lacks|misses|missed|makes|still|wins|" +
    "got|gets|arent|werent|hasnt|havent|changed|expired|ended)$",
);
const NO_OBJECT =
  /^(.|mode|step|file|approved|accepted|rejected|lgtm|ok|okay|good|great|fine|not|no|then|instead|or|vs|and|of|from|too|also|only)$/;

const UNSPACED_SCRIPT = /[\u3040-\u30ff\u3400-\u9fff\u1100-\u11ff\u3130-\u318f\uac00-\ud7af]/;
/** A question, a path, a frown or struck-out text is not the same words with other punctuation. */
const NOT_PLAIN = /[?？¿؟‽/\\]|[:;]-?[(|]|\(\)/;

let compiled:
  | { kinds: readonly RegExp[]; unspaced: readonly RegExp[]; lookalike: RegExp; aside: RegExp; rider: RegExp }
  | undefined;

/** Compiled at the first message in plan mode. A kind's index is its strength. */
function grammar(): NonNullable<typeof compiled> {
  const whole = (phrases: readonly string[]): RegExp => new RegExp(`^(?:${phrases.join("|")})$`, "u");
  const kinds = (languages: readonly Phrases[]): RegExp[] =>
    [FILLER, YES, GO, BUILD].map((english, i) => whole([...english, ...languages.map((phrases) => phrases[i]!)]));
  return compiled ??= {
    kinds: kinds(SPACED),
    unspaced: [0, 1, 2, 3].map((i) => whole(UNSPACED.map((phrases) => phrases[i]!))),
    lookalike: whole([...LOOKALIKES, ...FOREIGN_LOOKALIKES]),
    aside: whole(ASIDES),
    rider: new RegExp(`^${RIDER}\\b(?!.*\\b(${NOT_A_RIDER})\\b)`),
  };
}

function wordsOf(text: string): string[] {
  const bare = text.normalize("NFKC").toLowerCase().replace(/['’`]|\u{fe0f}|[\u{1f3fb}-\u{1f3ff}]/gu, "");
  const words =
    bare.replace(/(\p{L})\1{2,}/gu, "$1").match(/\+1|[\p{L}\p{N}]+|\p{Extended_Pictographic}|[^\s\p{P}]/gu) ?? [];
  return words.slice(0, MAX_WORDS + 1).map((word) => nearest(word, OFTEN_MISTYPED, 1) ?? word);
}

/** The strongest kind of phrase among those that make up all of `words`: 0 for filler, up to 3. Otherwise -1. */
function strengthOf(words: readonly string[], spaced = true): number {
  const kinds = spaced ? grammar().kinds : grammar().unspaced;
  const best = [0];
  for (let end = 1; end <= words.length; end++) {
    best[end] = -1;
    for (let start = Math.max(0, end - (spaced ? 10 : 20)); start < end; start++) {
      if (best[start]! < 0) continue;
      const phrase = words.slice(start, end).join(spaced ? " " : "");
      const strength = kinds.findLastIndex((pattern) => pattern.test(phrase));
      if (strength >= 0) best[end] = Math.max(best[end]!, best[start]!, strength);
    }
  }
  return best[words.length]!;
}

function strengthOfText(text: string): number {
  const words = wordsOf(text);
  if (!UNSPACED_SCRIPT.test(text)) return grammar().lookalike.test(words.join(" ")) ? -1 : strengthOf(words);
  // Where words have no spaces between them, a phrase may end at any letter.
  const letters = words.join("").replace(/[👍👌🚀✅🙏]/gu, "");
  return letters.length > MAX_WORDS || grammar().lookalike.test(letters) ? -1 : strengthOf([...letters], false);
}

/** The instruction after a clear approval, as it was typed. */
function riderIn(text: string): string | undefined {
  if (text.length > 400 || /[?？¿؟‽]|~~/.test(text)) return undefined;
  for (const { index, 0: gap } of [...text.matchAll(/[,.;:!\n–—]+\s*| - | (?=and )/gi)].slice(0, 6).reverse()) {
    const [head, note] = [text.slice(0, index), text.slice(index + gap.length).trim()];
    const words = wordsOf(note);
    // A bare "ok" or "yes" before an instruction only acknowledges, or answers what the agent asked.
    const isPraise = /\S (good|great|fine)\b|perfect/i.test(head);
    // After mere praise "but" objects, and "go ahead and push" asks for the push alone.
    const least = gap === " " ? 3 : isPraise && words[0] !== "but" ? 1 : 2;
    const isNote = /^\w/.test(note) && words.length > 1 && words.length <= MAX_WORDS &&
      grammar().rider.test(words.join(" "));
    if (isNote && !NOT_PLAIN.test(head) && strengthOfText(head) >= least) {
      return note.replace(/^(and|but),?\s+/i, "");
    }
  }
  return undefined;
}

/** The strength of an order that is a clause of its own, if every other clause leaves it whole. */
function strengthBesideAsides(text: string): number {
  if (/,\s*(right|correct)\W*$/i.test(text)) return -1;
  const strengths = text.split(/[,.;:!\n–—]+| - /).map((clause) => {
    const strength = strengthOfText(clause);
    return strength < 0 && grammar().aside.test(wordsOf(clause).join(" ")) ? 0 : strength;
  });
  return strengths.includes(-1) || Math.max(...strengths) < 2 ? -1 : Math.max(...strengths);
}

/** What the words ask for outside plan mode too. This is quick, as it runs on every message. */
export function readOrder(text: string): "plan" | "build" | undefined {
  const start = text.slice(0, 200).trim();
  if (
    /^build\s*:(\s|$)/i.test(start) ||
    /^build([\s,]+it)?([\s,]+(now|please))?[\s.!…]*$/i.test(start) && text.length <= 200
  ) return "build";
  if (/^plan\s*:(?! \d+ to (add|import),)|^plan\s+[-–—]\s|^plan step by step|^plan[\s.!…]*$/i.test(start)) {
    return "plan";
  }
  if (!/^plan,?\s+[\p{L}"'`]/iu.test(start) || /[?？]\s*$/.test(text.slice(-20))) return undefined;
  const [first = "", ...rest] = start.toLowerCase().replace(/['’]/g, "").split(/[\s,.!:;]+/).slice(1).filter(Boolean);
  // "Plan a login page" asks for one, and "Plan A is better" speaks of one.
  const isNoun = first === "a"
    ? VERB.test(rest[0] ?? "is") || /^(please|it|then|instead|or|vs|and|for|sure)$/.test(rest[0]!)
    : !OBJECT.test(first) && (NO_OBJECT.test(first) || [first, ...rest.slice(0, 2)].some((word) => VERB.test(word)));
  return isNoun ? undefined : "plan";
}

/**
 * Reads a message that the user typed. Case, spacing and punctuation other than a question mark do not matter.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { readApproval } from "@pi-gearbox/core";
 *
 * assert.equal(readApproval("Sounds good, go ahead!").type, "approval");
 * assert.equal(readApproval("ok, but drop the cache").type, "near_miss");
 * assert.deepEqual(readApproval("go ahead, and use pnpm"), { type: "rider", note: "use pnpm" });
 * assert.equal(readApproval("Plan B is better").type, "other");
 * ```
 */
export function readApproval(text: string): Reading {
  const order = readOrder(text);
  if (order) return { type: order };
  const words = wordsOf(text.slice(0, 400));
  const plain = text.length <= 400 && words.length <= MAX_WORDS && !NOT_PLAIN.test(text);
  const whole = plain ? strengthOfText(text) : -1;
  const strength = plain && whole < 0 ? strengthBesideAsides(text) : whole;
  if (strength > 0) return { type: "approval", strength: strength === 3 ? "build" : strength === 2 ? "go" : "yes" };
  const note = riderIn(text);
  if (note) return { type: "rider", note };
  const opens = [1, 2, 3].some((count) => strengthOf(words.slice(0, count)) > 0) ||
    UNSPACED_SCRIPT.test(words[0] ?? "") && strengthOfText(words[0]!) > 0;
  const closes = [2, 3].some((count) => strengthOf(words.slice(-count)) > 1);
  return {
    type: opens || closes || /^(continue|go on|carry on|keep going)$/.test(words.join(" ")) ? "near_miss" : "other",
  };
}

/** What the end of the agent's message asks: nothing, whether to go on, or something else. */
export function questionIn(reply: string): "none" | "whether to build" | "other" {
  const questions = reply.slice(-600).match(
    /[^.!?？。！\n]*(?:？|\?(?=[\s*_"')»」]|[^\0-\u2fff]|$)|(?:[吗嗎呢]|[まで]すか|ましょうか|でしょうか)(?:。|$))/g,
  ) ?? [];
  if (questions.length === 0) return "none";
  const aboutBuilding =
    /^(?!.*\bor\b).*\b(proceed|go ahead|build|implement|start|approve|(look|sound)s? (good|right|ok))\b/i;
  return questions.every((question) => aboutBuilding.test(question)) ? "whether to build" : "other";
}
