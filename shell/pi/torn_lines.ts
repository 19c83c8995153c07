/** Pi skips a line of a session's file that it cannot parse, and says nothing. This finds where that happened. */
import { Buffer } from "node:buffer";
import { closeSync, openSync, readSync, statSync } from "node:fs";
import type { HistoryItem } from "../../mod.ts";
import type { Context } from "./types.ts";

const GAP: HistoryItem = { type: "gap" };
const TAIL_BYTES = 16 * 1024;

/** A branch is followed back from its end, so a lost line takes all before it along. */
export function gapAtStart(branch: readonly { readonly parentId: string | null }[]): HistoryItem[] {
  return branch[0]?.parentId ? [GAP] : [];
}

/** A lost last line leaves the branch whole, so only the file shows it. A later stored mode settles the doubt. */
export function gapAtEnd({ sessionManager }: Context): HistoryItem[] {
  for (const line of lastLines(sessionManager.getSessionFile()).toReversed()) {
    try {
      if (JSON.parse(line).data?.type === "mode") return [];
    } catch {
      return [GAP];
    }
  }
  return [];
}

function lastLines(path: string | undefined): string[] {
  const size = path && statSync(path, { throwIfNoEntry: false })?.size;
  if (!size) return [];
  const bytes = Buffer.alloc(Math.min(size, TAIL_BYTES));
  const file = openSync(path, "r");
  try {
    readSync(file, bytes, 0, bytes.length, size - bytes.length);
  } finally {
    closeSync(file);
  }
  return bytes.toString().split("\n").slice(size > bytes.length ? 1 : 0).filter((line) => line.trim() !== "");
}
