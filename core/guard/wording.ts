/** What the model and the user are told about blocks, the jail and watch. */
import type { CommandPart, Risk } from "../bash/command.ts";
import { isReadOnly, isWorking, type Permissions } from "../modes/mode.ts";
import type { EventOf } from "../reducer.ts";
import type { FileChange } from "../snapshots/snapshot.ts";
import { join, shortPath } from "../util/path.ts";
import { lines, listed, oneLine, printable, shellQuote } from "../util/text.ts";
import type { Grant, Jail, Site } from "./rules.ts";

function change(mode: Permissions): string {
  if (mode.role === "planning") return "Put the change in your plan; the user's approval starts the build.";
  if (isWorking(mode)) return "Keep to the project and the temp directory, or ask the user to allow it.";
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
  secret: "Go on without it, or ask the user for what you need from it.",
  search: (hidesAlone: boolean): string =>
    `${
      hidesAlone ? "Run the search in a call by itself, or leave" : "Leave"
    } that out, as with grep --exclude='.env*'.`,
  placeholder: "Use the variable, or edit around the value and leave it as it is.",
  protected: "Only the user can change it.",
  denied: "Do not run it in any form; tell the user if it is needed.",
} as const;

export const ITERATION_ENDED = "Not run: the iteration has ended. Make no further tool calls in this turn.";

export function standDown(mode: string): string {
  return `🛑 Stand down: ${mode} mode refused a change earlier in this turn. Try no workaround, with any tool. ` +
    "Carry on within the mode, or tell the user what you need.";
}

const RISKS: Readonly<Record<Risk, string>> = {
  files: "would remove or overwrite files",
  worktree: "would discard uncommitted changes",
  ignored: "would delete untracked files, and ignored ones too",
  history: "could lose commits or stashes",
  project_install: "would change the project's packages, and run their install scripts",
  global_install: "would change packages outside the project",
  push: "would publish to a remote",
  service: "would change a database, a service or another machine",
  privilege: "would run with another user's rights",
  system: "would change processes or settings of this machine",
  download: "would run downloaded code",
  unknown: "may destroy something, and what it is cannot be told",
};

export function describeRisk({ risk = "unknown", forced, targets = [] }: CommandPart, { cwd }: Site): string {
  if (risk === "push" && forced) return "would overwrite or delete what a remote has";
  if (risk !== "files") return RISKS[risk];
  return `would remove or overwrite ${listed(targets.map(({ path }) => oneLine(shortPath(path, cwd), 120)), 5)}`;
}

export function noJail(mode: string, why: string): string {
  return `There is no jail on this machine, so ${mode} mode asks as code mode does. ${why}`;
}

const ALLOW_IT = "If that is why it failed, the user can allow it with /mode allow <command>.";

/** Many commands fail for reasons of their own, so the jails that deny little are named only with this in the output. */
const DENIED = /read-only file system|EROFS|not permitted|permission denied|resource busy/i;
/** A passing run may well print these, in a test's name or a time. */
const UNAUTHORIZED = /authenticat|credential|\b40[13]\b(?!\.\d)/i;

export function jailNote(
  { discarded, kind }: NonNullable<EventOf<"tool_finished">["jailed"]>,
  { failed, output = "" }: EventOf<"tool_finished">,
  network: boolean,
): string {
  const names = listed(discarded.map((path) => oneLine(printable(path), 200)), 20);
  if (kind) {
    const open = kind === "read" ? "the temp directory" : "the project, the temp directory and tools' caches";
    return lines(
      discarded.length > 0 && `[jail] These are protected, and were put back: ${names}.`,
      (DENIED.test(output) || (failed && UNAUTHORIZED.test(output))) &&
        `[jail] This ran in a jail that lets it write only in ${open}, and not git's hooks or config. Credentials ` +
          `are hidden, and look empty. Only in a call by itself does a program see its own, and can git add a branch's ` +
          `upstream or a remote. ${ALLOW_IT}`,
    );
  }
  return lines(
    discarded.length > 0 && `[jail] Its changes to these files were discarded: ${names}.`,
    failed &&
      `[jail] This ran in a jail that denies ${
        network ? "" : "the network, "
      }sockets, other processes, credentials and lasting writes outside the temp directory. ${ALLOW_IT}`,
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
  if (kind === "path" || kind === "secret") {
    return `${kind === "path" ? "writing" : "reading"} ${oneLine(shortPath(words[0] ?? "", site.cwd), 200)}`;
  }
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
