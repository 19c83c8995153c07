/** The commands that a plan shows under a heading that means tests, and which of them run. */
import {
  bareCommand,
  commandsInScript,
  isTest,
  mayBeCommand,
  type Shown,
  startsProgram,
  untrimmed,
  VERBATIM,
} from "./commands.ts";
import type { Row } from "./lexer.ts";
import { cellsOf, codeSpans, headingText, ownText, soleSpan } from "./rows.ts";
import type { Section } from "./sections.ts";

const SHELL = /^(|sh|bash|zsh|shell|console|terminal|shell-?session)$/i;
/** A heading under which a command is listed to be run, where "Verification" may also tell a person what to try. */
const LISTS_TESTS = /^\W*(tests?|checks|(test|validation|verification) commands?)\W*$/i;
/** What a sentence says before a command, or right after it, that is not meant to be run and to pass. */
const NOT_BEFORE =
  /(\b(do not|don['’]t|never|no need to|cannot|can['’]t) (run|use)|\bmanual(ly)?)\b((?![.;] |\bbut\b).)*$|\b(instead of|rather than) $/is;
const NOT_AFTER =
  /^[\s:,(—–-]*((should|must|(is )?expected to) (still )?fail|((only|run|it) )*manual(ly)?)\b|\b(do not|don['’]t|never) run (it|this|in)\b/i;
/** A test that "should fail" is meant to pass in the end if this is said too. */
const FAILS_AT_FIRST =
  /\bfail\b.*\b(before|until|today|first|initially|currently|pass(es)?|on (main|master)|without (the|this) (fix|change|patch))\b/is;

/** `before` and `after` are the words around a command. */
function isMeantToPass(before: string, after: string): boolean {
  return !NOT_BEFORE.test(before) && (!NOT_AFTER.test(after) || FAILS_AT_FIRST.test(after));
}

/** Text that was pasted from a web page may have no-break spaces between a command's words. */
function spaced(text: string): string {
  return text.replaceAll("\u00a0", " ");
}

export function commandsInProse(written: string, isItem: boolean, stated: boolean): Shown[] {
  const text = spaced(written);
  const sole = soleSpan(text);
  if (sole !== undefined && isTest(sole, stated)) return [{ command: sole, runs: true }];
  const bare = isItem && bareCommand(text);
  if (bare) return [bare];
  const words = text.split(/(?<!`)(?:```[^`]+```|``[^`]+``|`[^`]+`)(?!`)/);
  return codeSpans(text).flatMap((span, i) => {
    const command = untrimmed(span.replace(/^\$ /, ""));
    // "`./ci.sh` should pass" is as plain as the span alone, which "`false` is returned" is not.
    const leads = stated && /[ /]/.test(span) && text.startsWith(`\`${span}\``);
    const around = [
      words.slice(Math.max(0, i - 9), i + 1).join("…").slice(-300),
      words[i + 1]?.slice(0, 300) ?? "",
    ] as const;
    if (isTest(command, leads)) return [{ command, runs: isMeantToPass(...around) }];
    const isCommand = mayBeCommand(command) || (sole !== undefined && isTest(command, true));
    return isCommand ? [{ command, runs: false }] : [];
  });
}

export function commandsAt(rows: readonly Row[], at: number, section: Section): Shown[] {
  const row = rows[at]!;
  const stated = LISTS_TESTS.test(section.name);
  if (row.role === "table") return cellsOf(row).flatMap((cell) => commandsInProse(cell, false, false));
  if (row.role === "item") return commandsInProse(ownText(rows, at, (line) => line), true, stated);
  if (row.role === "heading") return commandsInProse(headingText(row), false, false);
  if (row.role === "text" || row.role === "label") {
    return isOwnText(rows, at) ? [] : commandsInProse(row.text.trim(), false, stated);
  }
  if (row.end === undefined) return [];
  const script = rows.slice(at, row.end).filter(({ role }) => role === "code").map(({ text }) => text);
  if (row.language === VERBATIM) {
    return [script.join("\n").trim()].filter(Boolean).map((command) => ({ command, runs: true }));
  }
  const language = row.language?.split(" ")[0] ?? "";
  if (SHELL.test(language)) return commandsInScript(script.map(spaced), stated && language !== "");
  return script.map((line) => line.trim()).filter(startsProgram).map((command) => ({ command, runs: false }));
}

/** Whether the row goes on with the text of its item, and so has been read with it. */
function isOwnText(rows: readonly Row[], at: number): boolean {
  const { parent } = rows[at]!;
  return parent !== undefined && at - parent < 20 && rows.slice(parent + 1, at).every(({ role }) => role === "text");
}
