/** The answers to `/mode status` and `/mode why`. */
import { isReadOnly } from "../modes/mode.ts";
import type { EventOf, Situation } from "../reducer.ts";
import { lines, listed, oneLine } from "../util/text.ts";
import { needOf, underJail } from "./command_verdict.ts";
import { describeLasting } from "./grants.ts";
import type { ToolCall } from "./rules.ts";
import { type GuardState, judge, rulesOf } from "./state.ts";
import { describeGrant, describeJail } from "./wording.ts";

export function status(
  state: GuardState,
  { jail, tools, snapshots }: EventOf<"status_gathered">,
  situation: Situation,
): string {
  const { mode, config, setup, working } = situation;
  const row = (name: string, items: readonly string[]): string | false =>
    items.length > 0 && `${name}: ${listed(items, 30)}`;
  const usable = tools.filter((tool) => {
    if (tool === "write" || tool === "edit") {
      return !isReadOnly(mode) && (mode.enabled_tools.length === 0 || mode.enabled_tools.includes(tool));
    }
    const call: ToolCall = { tool, command: { effect: "read", parts: [] } };
    return judge(state, call, situation).type !== "block";
  });
  return lines(
    `Mode: ${mode.mode} (${mode.status}); build goes to ${working.mode}`,
    `Usable tools: ${listed(usable, 40) || "none"}`,
    `Writes: ${
      isReadOnly(mode) ? "nothing" : mode.writable_paths?.join(", ") ??
        (mode.bash_policy === "off" ? "anything" : "the project and the temp directory")
    }`,
    `Shell policy: ${mode.bash_policy}`,
    `Jail: ${describeJail(jail)}`,
    row("Allowed commands", mode.allow_commands),
    row("Denied commands", [...mode.deny_commands, ...config.deny_commands]),
    row("Protected paths", config.protected_paths),
    row("Secret paths", config.secret_paths),
    row("Checks", config.checks ?? []),
    row("Checks not yet accepted", config.unaccepted_checks ?? []),
    row("Limits inherited from", setup.ceilings.map((rules) => rules.mode.mode)),
    `Grants: ${
      listed(
        (rulesOf({ ...state, lasting: [] }, situation).grants ?? []).map((grant) => describeGrant(grant, setup)),
        30,
      ) || "none"
    }`,
    row("Always allowed in this project", state.lasting.map((grant) => describeLasting(grant, setup))),
    `Snapshots: ${(snapshots.bytes / 2 ** 20).toFixed(1)} MB in ${snapshots.folder}`,
    `Config files: ${listed(config.files, 30) || "none"}`,
  );
}

const OUTCOMES = { allow: "allowed", jail: "runs in the jail", watch: "runs under watch" } as const;
const NEEDS = { nothing: "allow", outside: "allow", jailed: "jail", contained: "jail", watched: "watch" } as const;

export function why(
  state: GuardState,
  { command, searched, tracked, jail }: EventOf<"command_classified">,
  situation: Situation,
): string {
  const verdict = judge({ ...state, jail }, { tool: "bash", command, searched, tracked }, situation);
  const rules = underJail(rulesOf(state, situation), jail);
  const parts = command.parts.slice(0, 40).map((part) => {
    const need = needOf(part, rules);
    const unjailed = need === "jailed" && jail.kind === "none";
    const action = typeof need === "object"
      ? "block"
      : !unjailed
      ? NEEDS[need]
      : verdict.type === "watch"
      ? "watch"
      : "block";
    return `  ${part.effect.padEnd(7)}  ${action.padEnd(5)}  ${oneLine(part.text, 58)}`;
  });
  const outcome = verdict.type === "block"
    ? verdict.reason
    : `In ${situation.mode.mode} mode: ${OUTCOMES[verdict.type]}.`;
  return lines(`Effect: ${command.effect}. ${outcome}`, ...parts);
}
