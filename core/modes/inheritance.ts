/** The environment variable through which a session hands its rules to the processes that it starts. */
import type { Rules, Site } from "../guard/rules.ts";
import type { Setup } from "../session/setup.ts";
import { INTEGER, object, oneOf, parseJson, STRING, STRINGS, validate } from "../util/schema.ts";
import { BUILTIN_CONFIG } from "./builtin.ts";
import { findMode, permissionsOf } from "./mode.ts";

export const CEILING_VARIABLE = "PI_GEARBOX_CEILING";

const RULES = object({
  mode: object({
    mode: STRING,
    bash_policy: oneOf("strict_readonly", "docs_only", "non_destructive", "contained", "off"),
    enabled_tools: STRINGS,
    allow_tools: STRINGS,
    allow_commands: STRINGS,
    deny_commands: STRINGS,
  }),
  site: object({ cwd: STRING, home: STRING, tempDirs: STRINGS, project: STRINGS, protectedPaths: STRINGS }),
});
const SCHEMA = object({ pid: INTEGER, ceilings: { type: "array", items: RULES } });

export function writeCeilings(pid: number, ceilings: readonly Rules[]): string {
  return JSON.stringify({ pid, ceilings });
}

/** The rules of the processes above `pid`. A value that cannot be read means read-only. */
export function readCeilings(value: string | undefined, pid: number, site: Site): readonly Rules[] {
  if (!value) return [];
  const parsed = parseJson(value) as { pid: number; ceilings: Rules[] };
  // In a later session of the same process, the last rules are that process's own.
  if (validate(SCHEMA, parsed).length === 0) return parsed.pid === pid ? parsed.ceilings.slice(0, -1) : parsed.ceilings;
  return [{ mode: permissionsOf(findMode(BUILTIN_CONFIG, "ask")!), site }];
}

/** What its environment makes of a session: whose rules it is under, and whether it is a subagent. */
export function inherit(
  site: Site,
  variable: string | undefined,
  pid: number,
  { hasUI, isSubagent: marked }: { readonly hasUI: boolean; readonly isSubagent?: boolean },
): Setup {
  const ceilings = readCeilings(variable, pid, site);
  // A child that works elsewhere must not take its parent's project for scratch.
  const [root, ...others] = new Set([...site.project, ...ceilings.flatMap((rules) => rules.site.project)]);
  const isChild = marked === true || (ceilings.length > 0 && !hasUI);
  return { ...site, project: [root!, ...others], hasUI: hasUI && !marked, isChild, ceilings };
}
