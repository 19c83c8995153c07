/** Finds a jail that holds on this machine, and puts commands into it. */
import { randomUUID } from "node:crypto";
import { shellQuote } from "../../../core/util/text.ts";
import type { OpenJail } from "../jail/open.ts";

export { type OpenJail, openJail, type Way } from "../jail/open.ts";
export { probe, type Probed } from "../jail/probe.ts";

/** What the outer shell has been given and the inner one would lack: functions, aliases and `pipefail`. */
const DEFINITIONS = "{ shopt -qo pipefail && shopt -po pipefail; " +
  "shopt -q expand_aliases && shopt -p expand_aliases && alias -p; declare -f; } 2>/dev/null";

/** A script for bash that runs `command` in the jail. It can be jailed in turn. */
export function jailed(command: string, { prefix }: OpenJail): string {
  // The whole script has to fit in one argument. Any quoting could double the text, and a heredoc needs none.
  const end = `GEARBOX_${randomUUID()}`;
  return [
    `IFS= read -r -d '' gearbox_command <<'${end}' || :`,
    command,
    end,
    `gearbox=$(${DEFINITIONS}; :)`,
    `${prefix.map(shellQuote).join(" ")} "\${BASH:-bash}" -c "\${gearbox:+$gearbox\n}\${gearbox_command%?}" "$0"`,
  ].join("\n");
}
