/** What each shell policy does with each effect of a command. `docs/guard.md` shows this table, and is tested against it. */
import type { CommandEffect } from "../bash/command.ts";
import type { BashPolicy } from "../modes/mode.ts";

export type Treatment =
  | "allow"
  | "jail, or block"
  | "jail, or watch"
  | "allow if every target is writable"
  | "allow in bounds, except a redirect"
  | "contain"
  | "contain, in bounds"
  | "contain, if it can be undone"
  | "block";

const READS = {
  strict_readonly: "allow",
  docs_only: "allow",
  non_destructive: "allow",
  contained: "contain",
  off: "allow",
} as const;

export const POLICY: Readonly<Record<CommandEffect, Readonly<Record<BashPolicy, Treatment>>>> = {
  read: READS,
  scratch: READS,
  run: {
    strict_readonly: "jail, or block",
    docs_only: "jail, or watch",
    non_destructive: "allow",
    contained: "contain",
    off: "allow",
  },
  write: {
    strict_readonly: "block",
    docs_only: "allow if every target is writable",
    non_destructive: "allow in bounds, except a redirect",
    contained: "contain, in bounds",
    off: "allow",
  },
  destroy: {
    strict_readonly: "block",
    docs_only: "block",
    non_destructive: "block",
    contained: "contain, if it can be undone",
    off: "allow",
  },
};
