/** `sed`: in-place edits, and the script commands that write (`w`) or execute (`e`). */
import { has, valuesOf } from "../options.ts";
import { isKnown, NUMBER } from "../unknown.ts";
import { type Call, files, type Finding } from "./reader.ts";

/** A range of lines, or one plain substitution: most scripts, which need no scan. */
const COMMONPLACE = /^(?:[\d,$]+p|s([/|#])(?:(?!\1)[^\\[\n]|\\.)*\1(?:(?!\1)[^\\\n]|\\.)*\1g?)$/;

export function sed({ args }: Call): Finding {
  const operands = [...args.operands];
  const [backup] = valuesOf(args, ["-i", "-I", "--in-place"]);
  const inPlace = backup !== undefined;
  let suffix = backup ?? "";
  // BSD sed takes the suffix as a word of its own.
  if (inPlace && !suffix && /^(\.\w+)?$/.test(operands[0] ?? "-")) suffix = operands.shift()!;
  const fromFile = has(args, ["-f", "--file"]);
  const given = valuesOf(args, ["-e", "--expression"]);
  const script = (given.length > 0 || fromFile ? given.join("\n") : operands.shift() ?? "").replaceAll(NUMBER, "1");
  const written = fromFile || !isKnown(script) ? undefined : filesWritten(script);
  const edited = inPlace ? (suffix ? [...operands, ...operands.map((file) => file + suffix)] : operands) : [];
  return {
    effect: written && !(inPlace && edited.length === 0) ? "read" : "run",
    writes: files([...edited, ...written ?? []]),
  };
}

/** The files that a script writes, or undefined if it executes commands or cannot be read. */
function filesWritten(script: string): string[] | undefined {
  if (COMMONPLACE.test(script)) return [];
  const written: string[] = [];
  let at = 0;
  const take = (pattern: RegExp): string => {
    pattern.lastIndex = at;
    const text = pattern.exec(script)?.[0] ?? "";
    at += text.length;
    return text;
  };
  const skipTo = (delimiter: string | undefined, isRegex: boolean): boolean => {
    while (at < script.length) {
      const char = script[at++];
      if (char === delimiter) return true;
      if (char === "\\") at++;
      else if (char === "[" && isRegex && !take(/\^?\]?(?:\[:\w+:\]|[^\]\n])*\]/y)) return false;
    }
    return false;
  };

  while (take(/[\s;{}]*/y), at < script.length) {
    for (take(/[\d$,~+ \t]*/y); script[at] === "/" || script[at] === "\\"; take(/[IM]*[\d$,~+ \t]*/y)) {
      if (script[at] === "\\") at++;
      if (!skipTo(script[at++], true)) return undefined;
    }
    take(/[! \t]*/y);
    let command = script[at++] ?? "";
    if (command === "s" || command === "y") {
      const delimiter = script[at++];
      if (!skipTo(delimiter, command === "s") || !skipTo(delimiter, false)) return undefined;
      take(/[gpiImM\d \t]*/y);
      command = take(/w/y);
    }
    if (/^[wW]$/.test(command)) written.push(take(/[^\n]*/y).trimStart());
    else if (/^[aic]$/.test(command)) take(/(?:\\[^]|[^\n])*/y);
    else if (/^[#rR]$/.test(command)) take(/[^\n]*/y);
    else if (/^[:btT]$/.test(command)) take(/[ \t]*[^\s;]*/y);
    else if (/^[qQl]$/.test(command)) take(/[ \t]*\d*/y);
    else if (!/^[{}=dDgGhHnNpPxzF]?$/.test(command)) return undefined;
  }
  return written;
}
