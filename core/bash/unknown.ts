/**
 * Words whose value is only known when the command runs.
 *
 * A word stays a string. Each stretch that cannot be known is one mark, which says how much is known of it: `src/$1`
 * is `"src/" + ANY`. The marks are Unicode noncharacters, which text does not contain.
 */

/** Anything at all, an option included. */
export const ANY = "\uFDD0";
/** Anything, and it came from the network. */
export const FETCHED = "\uFDD1";
/** A path or a name, never an option. */
export const PATH = "\uFDD2";
/** A name without a slash, never an option. */
export const NAME = "\uFDD3";
/** Digits. */
export const NUMBER = "\uFDD4";

const MARK = /[\uFDD0-\uFDD4]/;
const WILD = /[\uFDD0\uFDD1]/;
const LEAVES_FOLDER = /[\uFDD0-\uFDD2]/;

export function isKnown(word: string): boolean {
  return !MARK.test(word);
}

/** Whether part of the word could be anything. */
export function isWild(word: string): boolean {
  return WILD.test(word);
}

/** Whether an unknown stretch of the word could hold a slash. */
export function mayLeaveFolder(word: string): boolean {
  return LEAVES_FOLDER.test(word);
}

/** The word with `filler` for each unknown stretch. */
export function fillUnknown(word: string, filler: string): string {
  return word.replace(/[\uFDD0-\uFDD4]/g, filler);
}

/** The narrowest word that stands for both. */
export function either(a: string, b: string): string {
  if (a === b) return a;
  if (a.includes(FETCHED) || b.includes(FETCHED)) return FETCHED;
  if (a === ANY || b === ANY) return ANY;
  const both = `${a}\0${b}`;
  if (/^[\d\uFDD4\0]*$/.test(both)) return NUMBER;
  // A dash after a slash counts too, as the folders may be cut off later.
  if (/(^|[\s\0/])-|\uFDD0/.test(both)) return ANY;
  return /[/\s\uFDD2]|\.\./.test(both) ? PATH : NAME;
}

/** What stands for several such words in a row, which the shell may split, so that a prefix holds for the first only. */
export function several(word: string): string {
  const each = either(word, NUMBER);
  return each === NAME ? PATH : each;
}
