/** Reads a `find` that removes files by name and does nothing else. */
import { isLiteral } from "../targets.ts";
import { isKnown } from "../unknown.ts";
import { rootsOf } from "./files.ts";

/** What such a `find` removes: whatever under its roots has one of the names, and passes the other tests. */
export interface Removal {
  readonly roots: readonly string[];
  readonly names: readonly Name[];
  readonly type?: string;
  readonly minDepth: number;
  readonly maxDepth: number;
}

interface Name {
  readonly glob: string;
  readonly pattern: RegExp;
}

const ACTION = /^(-delete|-exec rm( -[rRfv]+)*( --)? \{\} [+;])( -print)?$/;
/** No brackets, escapes or `?`, whose meaning depends on the locale, and too few stars to make matching slow. */
const PLAIN_GLOB = /^[^*?[\\/]*(\*[^*?[\\/]*){0,2}$/;

/** There is no answer for any test, operator or action beyond the few that are followed exactly. */
export function removalOf(words: readonly string[]): Removal | undefined {
  const roots = rootsOf(words);
  const end = words.findIndex((word) => word === "-delete" || word === "-exec");
  const action = words.slice(end);
  if (end < 0 || !words.every(isKnown) || !roots.every(isLiteral) || roots.includes("")) return undefined;
  if (action.some((word) => word.includes(" ")) || !ACTION.test(action.join(" "))) return undefined;

  let names: Name[] | undefined, type: string | undefined;
  let minDepth = 0, maxDepth = Infinity;
  for (let i = words[0] === roots[0] ? roots.length : 0; i < end; i++) {
    const word = words[i]!;
    if (word === "-prune" && i === end - 1 && action.some((each) => /^-[fv]*[rR]/.test(each))) continue;
    if (word === "-depth" || word === "-print") continue;
    if (word === "(" || word === "-name" || word === "-iname") {
      const last = word === "(" ? words.indexOf(")", i) : i + 1;
      if (names || last < 0 || last >= end) return undefined;
      names = namesOf(word === "(" ? words.slice(i + 1, last) : words.slice(i, last + 1));
      if (!names) return undefined;
      i = last;
      continue;
    }
    const value = words[++i]!;
    if (word === "-type" && /^[fd]$/.test(value)) type = value;
    else if (word === "-mindepth" && /^\d+$/.test(value)) minDepth = Number(value);
    else if (word === "-maxdepth" && /^\d+$/.test(value)) maxDepth = Number(value);
    else return undefined;
  }
  return names && { roots, names, type, minDepth, maxDepth };
}

/** Reads `-name a -o -iname b …`. */
function namesOf(words: readonly string[]): Name[] | undefined {
  if (words.length % 3 !== 2 || words.length > 60) return undefined;
  const names: Name[] = [];
  for (let i = 0; i < words.length; i += 3) {
    const [test, glob, next = "-o"] = words.slice(i, i + 3) as [string, string, string?];
    if (!/^-i?name$/.test(test) || !/^-or?$/.test(next) || !PLAIN_GLOB.test(glob) || /^\.*$/.test(glob)) {
      return undefined;
    }
    const source = glob.replace(/[$()+.\]^{|}]/g, "\\$&").replaceAll("*", ".*");
    names.push({ glob, pattern: new RegExp(`^${source}$`, test === "-iname" ? "isu" : "su") });
  }
  return names;
}
