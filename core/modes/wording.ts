/** What the model is told of a mode: the limits, worded from the definition, and then its instructions. */
import type { Notice } from "../notices/notice.ts";
import type { Setup } from "../session/setup.ts";
import { digest, lines } from "../util/text.ts";
import { type BashPolicy, isGuarded, isReadOnly, type Mode } from "./mode.ts";

const SHELL: Readonly<Record<BashPolicy, string | undefined>> = {
  strict_readonly: "Shell commands that read run freely. Tests and scripts run in a jail, if this machine has one, " +
    "which discards their changes. Commands that change anything are blocked.",
  docs_only: "Shell commands that read run freely. Tests and scripts may run but must change nothing. " +
    "Commands that change other files, or git, are blocked.",
  non_destructive:
    "Destructive shell commands (rm -r, git reset --hard, git push, installs, sudo), writes outside the project and redirects into " +
    "project files are blocked; use the write and edit tools.",
  contained: "Shell commands run in a jail. Those that cannot be undone need the user.",
  off: undefined,
};

export function modeNotice(mode: Mode, setup: Setup): Notice {
  // These two roles address an agent that talks to the user and leads others.
  const instructions = setup.isChild && (mode.role === "planning" || mode.role === "delegating")
    ? ""
    : mode.prompt_suffix.trim();
  const guarded = isGuarded(mode);
  const text = lines(
    `[${mode.status}] The mode is now ${mode.mode}. This replaces the limits and instructions of any earlier mode.`,
    isReadOnly(mode)
      ? "You may not change files."
      : mode.writable_paths
      ? `You may write only ${mode.writable_paths.join(", ")}.`
      : "You may change files.",
    mode.enabled_tools.length > 0 && `Tools you may call: ${[...mode.enabled_tools, ...mode.allow_tools].join(", ")}.`,
    SHELL[mode.bash_policy],
    mode.bash_policy !== "off" &&
      `The shell may write in ${setup.tempDirs[0]}. When something is blocked, do not work around it.`,
    instructions !== "" && `\n${instructions}`,
  );
  return { key: digest(text), text, optional: !guarded && instructions === "" };
}
