/** What the model and the user are told about blocks, the jail and watch. */
import { isReadOnly, isWorking, type Permissions } from "../modes/mode.ts";
import type { FileChange } from "../snapshots/snapshot.ts";
import { join, shortPath } from "../util/path.ts";
import { lines, listed, oneLine, shellQuote } from "../util/text.ts";
import type { Grant, Jail, Site } from "./rules.ts";

function change(mode: Permissions): string {
  if (mode.role === "planning") return "Put the change in your plan; the user's approval starts the build.";
  if (isReadOnly(mode)) return "Describe the change instead; the user can make it possible with /build.";
  return `Only ${
    listed(mode.writable_paths ?? [])
  } may be written. Describe the change, or ask the user to leave this mode.`;
}

/** What to do instead. */
export const ADVICE = {
  change,
  destroy: (mode: Permissions): string =>
    isWorking(mode) ? "Find a safer way, or ask the user to run or allow it." : change(mode),
  redirect: (site: Site): string => `Use the write or edit tool, or redirect into ${site.tempDirs[0]}.`,
  tool: (mode: Permissions): string => `Use ${listed(mode.enabled_tools)}.`,
  unknownTool: (tool: string): string => `Use another tool; the user can allow this one with /mode allow ${tool}.`,
  noJail: (jail: Jail): string =>
    `Read the code instead; the user can allow the command with /mode allow.${
      jail.kind === "none" && jail.why ? ` No jail: ${jail.why}` : ""
    }`,
  split: (site: Site): string =>
    `Split the line into two calls, and pass the data through a file in ${site.tempDirs[0]}.`,
  protected: "Only the user can change it.",
  denied: "Do not run it in any form; tell the user if it is needed.",
} as const;

export const ITERATION_ENDED = "Not run: the iteration has ended. Make no further tool calls in this turn.";

export function standDown(mode: string): string {
  return `🛑 Stand down: ${mode} mode refused a change earlier in this turn. Try no workaround, with any tool. ` +
    "Carry on within the mode, or tell the user what you need.";
}

export function jailNote(discarded: readonly string[], failed: boolean, network: boolean): string {
  return lines(
    discarded.length > 0 && `[jail] Its changes to these files were discarded: ${listed(discarded, 20)}.`,
    failed &&
      `[jail] This ran in a jail that denies ${
          network ? "" : "the network, "
        }sockets, other processes and lasting writes ` +
        "outside the temp directory. If that is why it failed, the user can allow it with /mode allow <command>.",
  );
}

export function watchReport(mode: string, restore: string, strays: readonly FileChange[], site: Site): string {
  const added = strays.filter(({ status }) => status === "added").map(({ path }) =>
    shellQuote(shortPath(join(site.project[0], path), site.cwd))
  );
  return lines(
    `A command changed files that ${mode} mode may not write: ${listed(strays.map(({ path }) => path))}.`,
    added.length < strays.length && `To bring the old content back: ${restore}`,
    added.length > 0 && `To remove the new files: rm -- ${added.join(" ")}`,
  );
}

export function describeGrant({ kind, words }: Grant, site: Site): string {
  if (kind === "path") return `writing ${oneLine(shortPath(words[0] ?? "", site.cwd), 200)}`;
  if (kind === "tool") return `the tool ${words[0]}`;
  return oneLine(words.map(shellQuote).join(" "), 200) + (kind === "command" ? "" : " …");
}

export function describeJail(jail: Jail): string {
  if (jail.kind === "none") return `none: ${jail.why}`;
  return `${jail.program}, ${
    jail.kind === "overlay"
      ? "with a throw-away overlay on the project"
      : "with the project read-only but for its caches"
  }`;
}
