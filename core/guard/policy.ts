/** What each shell policy does with each effect of a command. `docs/guard.md` shows this table, and is tested against it. */
import type { CommandEffect } from "../bash/command.ts";
import type { BashPolicy } from "../modes/mode.ts";

export type Treatment =
  | "allow"
  | "jail, or block"
  | "jail, or watch"
  | "allow if every target is writable"
  | "allow, except a redirect"
  | "block";

const ALWAYS = { strict_readonly: "allow", docs_only: "allow", non_destructive: "allow", off: "allow" } as const;

export const POLICY: Readonly<Record<CommandEffect, Readonly<Record<BashPolicy, Treatment>>>> = {
  read: ALWAYS,
  scratch: ALWAYS,
  run: { strict_readonly: "jail, or block", docs_only: "jail, or watch", non_destructive: "allow", off: "allow" },
  write: {
    strict_readonly: "block",
    docs_only: "allow if every target is writable",
    non_destructive: "allow, except a redirect",
    off: "allow",
  },
  destroy: { strict_readonly: "block", docs_only: "block", non_destructive: "block", off: "allow" },
};
