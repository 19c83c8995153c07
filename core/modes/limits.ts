/** When one mode is stricter than another, and how a mode takes another's limits without its loosenings. */
import { sameJson } from "../util/text.ts";
import { FILE_TOOLS, isGuarded, isReadOnly, type Mode, type Permissions, permissionsOf } from "./mode.ts";

/** To name any other tool in `enabled_tools` is to vouch for it, which lets it through a mode that limits writes. */
const PLAIN_TOOLS = ["read", "grep", "find", "ls", "bash", ...FILE_TOOLS];
/** An empty list means all tools. This one is the package's own, and so is enabled anyway. */
const NO_TOOLS = ["questionnaire"];

function inBoth(a: readonly string[], b: readonly string[]): string[] {
  return a.filter((each) => b.includes(each));
}

function toolsOf(mode: Permissions, { enabled_tools: wanted }: Permissions): readonly string[] {
  if (wanted.length === 0) return mode.enabled_tools;
  if (!isGuarded(mode)) return wanted;
  const tools = mode.enabled_tools.length > 0 ? inBoth(mode.enabled_tools, wanted) : inBoth(wanted, PLAIN_TOOLS);
  return tools.length > 0 ? tools : NO_TOOLS;
}

function pathsOf(mode: Permissions, { writable_paths: wanted }: Permissions): readonly string[] | undefined {
  if (!wanted) return mode.writable_paths;
  if (mode.writable_paths) return inBoth(mode.writable_paths, wanted);
  // A guarded mode asks before a write outside the project, unless a glob allows it.
  return isGuarded(mode) ? wanted.filter((glob) => !/(^|[{(,|])[/~]|\.\./.test(glob)) : wanted;
}

/**
 * `non_destructive` and `contained` each allow something that the other does not, so neither is the stricter.
 * `docs_only` adds to them only a redirect into a file that the file tools may write anyway.
 */
function isStricterPolicy({ bash_policy: wanted, writable_paths }: Permissions, { bash_policy }: Permissions): boolean {
  if (bash_policy === "strict_readonly") return false;
  return bash_policy === "off" || wanted === "strict_readonly" ||
    (wanted === "docs_only" && writable_paths !== undefined);
}

/** `mode` with each limit of `wanted` added. It allows nothing that `mode` did not, and keeps its looks, words and model. */
export function withLimits<Limited extends Permissions>(mode: Limited, wanted: Permissions): Limited {
  const writable_paths = pathsOf(mode, wanted);
  return {
    ...mode,
    enabled_tools: toolsOf(mode, wanted),
    allow_tools: inBoth(mode.allow_tools, wanted.allow_tools),
    bash_policy: isStricterPolicy(wanted, mode) ? wanted.bash_policy : mode.bash_policy,
    ...writable_paths && { writable_paths },
    allow_commands: inBoth(mode.allow_commands, wanted.allow_commands),
    deny_commands: [...new Set([...mode.deny_commands, ...wanted.deny_commands])],
    on_block: wanted.on_block === "deny" ? "deny" : mode.on_block,
    jail_network: mode.jail_network && wanted.jail_network,
  };
}

/** Whether `mode` allows nothing that `other` forbids. */
export function isAsStrict(mode: Permissions, other: Permissions): boolean {
  if (!isGuarded(other)) return other.deny_commands.every((rule) => mode.deny_commands.includes(rule));
  const met = withLimits(other, mode);
  const sorted = (each: Permissions): unknown[] =>
    Object.values({ ...permissionsOf(each), mode: "", role: undefined })
      .map((value) => Array.isArray(value) ? [...new Set(value)].sort() : value);
  return sameJson(sorted(met), sorted(mode));
}

/** A new mode without all that needs the user's leave. There is none left of a mode that writes. */
export function asReadOnly(mode: Mode): Mode | undefined {
  if (!isReadOnly(mode)) return undefined;
  const { model: _model, thinking: _thinking, role, ...rest } = mode;
  const floor = { enabled_tools: [], allow_tools: [], allow_commands: [], jail_network: false };
  return withLimits({ ...rest, ...floor, bash_policy: "strict_readonly", ...role === "planning" && { role } }, mode);
}
