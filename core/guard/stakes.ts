/** Whether what a destructive command does can be taken back. */
import type { CommandPart, Target } from "../bash/command.ts";
import { isScratch } from "../bash/targets.ts";
import { isBuildOutput } from "../snapshots/build_output.ts";
import { matchesAny } from "../util/glob.ts";
import { basename, isWithin, shortPath } from "../util/path.ts";
import { listed, oneLine } from "../util/text.ts";
import { cacheFolders } from "./jail_caches.ts";
import { isGrantedPath } from "./paths.ts";
import type { Rules, Secured, Site, Stake, ToolCall } from "./rules.ts";
import { isDotEnv } from "./secrets.ts";

/** These lose a single file, and so are only classed as writes. */
const REMOVERS = ["rm", "unlink"];

/** These lose none of a file's content: always, or with an option. */
const KEEPERS = ["touch", "chmod", "chown", "chgrp", "mkdir", "git"];
const KEEPING_OPTIONS: ReadonlyMap<string, RegExp> = new Map([
  ["tee", /^(-a|--append)$/],
  ["cp", /^(-[a-z]*n[a-z]*|--no-clobber)$/],
  ["gzip", /^(-[a-z]*k[a-z]*|--keep)$/],
]);

/** Ending a process that the same line has started. */
const OWN_JOB = /^kill(\s+-\w+)*(\s+"?(\$!|%\d*)"?)+$/;

/** What a snapshot has to hold before a part may run unasked. There is no answer if no snapshot could be enough. */
export function stakesOf(part: CommandPart, rules: Rules): Stake[] | undefined {
  const [{ effect, risk, targets, verb, text }, { site }] = [part, rules];
  const removes = effect === "write" && REMOVERS.includes(verb[0] ?? "");
  if (effect !== "destroy" && !removes) return keepsContent(part) ? [] : unsavedAmong(targets ?? [], rules);
  if (risk === "project_install" || OWN_JOB.test(text)) return [];
  if (!targets || !(removes || risk === "files" || risk === "worktree" || risk === "ignored")) return undefined;
  const [root] = site.project;
  const kept = targets.filter(({ path }) => isWithin(path, root));
  if (!targets.every((target) => kept.includes(target) || isExpendable(target, site))) return undefined;
  // Git's commands reach all of the repository, wherever in it they run.
  if (risk === "worktree" || risk === "ignored") return kept.map(() => ({ path: root, by: risk }));
  return kept.map(({ path }) => ({ path }));
}

/** The same in a line, where what one part moves may be what another removes. */
export function stakesInLine(part: CommandPart, line: readonly CommandPart[], rules: Rules): Stake[] {
  const removes = line.slice(line.indexOf(part) + 1).some(({ verb }) => REMOVERS.includes(verb[0] ?? ""));
  const moved = part.verb[0] === "mv" && removes ? part.targets ?? [] : [];
  const inProject = moved.filter(({ path }) => isWithin(path, rules.site.project[0]));
  return [...stakesOf(part, rules)!, ...inProject.map(({ path }) => ({ path }))];
}

/** A `git clean` that follows a git command which may have taken back a change to `.gitignore`. */
export function cleanAfterReset(line: readonly CommandPart[]): CommandPart | undefined {
  const changes = line.filter(({ verb, effect }) => verb[0] === "git" && effect !== "read");
  return changes.slice(1).find(({ verb }) => verb[1] === "clean");
}

function keepsContent({ redirect, text, verb: [program = ""], rest }: CommandPart): boolean {
  if (redirect) return /^[\d&]*>>/.test(text);
  return KEEPERS.includes(program) || rest.some((word) => KEEPING_OPTIONS.get(program)?.test(word));
}

/** Any write may replace a file. A snapshot for each would cost too much, so only those that may be kept nowhere count. */
export function unsavedAmong(targets: readonly Target[], rules: Rules): Stake[] {
  const isAtStake = ({ path, ignored }: Target): boolean =>
    (ignored || isDotEnv(basename(path))) && isWithin(path, rules.site.project[0]) && !isGrantedPath(path, rules);
  return targets.filter(isAtStake).map(({ path }) => ({ path }));
}

/** The files whose content a call may replace, and that would be lost if git ignores them. An edit shows what it replaces. */
export function replacedBy({ tool, paths = [], command }: ToolCall, { mode, site }: Rules): string[] {
  if (mode.bash_policy !== "contained" || tool === "edit" || tool === "apply_patch") return [];
  const replacing = (command?.parts ?? []).filter((part) => part.effect === "write" && !keepsContent(part));
  return [...paths, ...replacing.flatMap(({ targets = [] }) => targets)].map(({ path }) => path)
    .filter((path) => isWithin(path, site.project[0]) && !isBuildOutput(shortPath(path, site.project[0])));
}

/** When one of the agent's calls ran. */
export type CallTime = { readonly from: number; readonly to: number };

/** Whether a file was made, and last changed, by the agent's calls. A file's clock is coarse, and lags a little. */
export function isAgents(times: readonly number[], calls: readonly CallTime[]): boolean {
  return times.every((time) => calls.some(({ from, to }) => time >= from - 10 && time < to + 1));
}

/** The call, with these of its targets marked as ignored. */
export function withIgnored(call: ToolCall, ignored: readonly string[]): ToolCall {
  const mark = (target: Target): Target => ignored.includes(target.path) ? { ...target, ignored: true } : target;
  const { paths, command } = call;
  const parts = command?.parts.map((part) => ({ ...part, targets: part.targets?.map(mark) }));
  return { ...call, paths: paths?.map(mark), command: command && { ...command, parts: parts! } };
}

function isExpendable(target: Target, site: Site): boolean {
  return isScratch(target, { ...site, tempDir: site.tempDirs }) ||
    cacheFolders(site, {}).some((folder) => isWithin(target.path, folder));
}

/** Of two paths where one is in the other, the inner one. The first may be a glob. */
export function overlap(stake: string, path: string): string | undefined {
  const [globs, names] = [stake.split("/"), path.split("/")];
  const meets = globs.slice(0, names.length).every((glob, i) => glob === names[i] || matchesAny(names[i]!, [glob]));
  return !meets ? undefined : names.length >= globs.length ? path : stake;
}

/** Why the stakes could not be brought back from a snapshot, if that is so. */
export function lossOf(stakes: readonly Stake[], secured: Secured, site: Site): string | undefined {
  if ("error" in secured) return `no snapshot could be taken first (${oneLine(secured.error, 200)})`;
  const { top, ignored, leftOut, repositories } = secured;
  const losses = stakes.flatMap(({ path, by }) => {
    const among = (paths: readonly string[]): string[] => paths.flatMap((each) => overlap(path, each) ?? []);
    return [
      ...isWithin(path, top) ? [] : [path],
      ...among(leftOut),
      ...by ? [] : among(repositories),
      ...by === "worktree" ? [] : among(ignored).filter((each) => !isBuildOutput(shortPath(each, top))),
    ];
  });
  const names = [...new Set(losses)].map((path) => oneLine(shortPath(path, site.cwd), 200));
  return names.length > 0 ? `no snapshot holds ${listed(names, 5)}` : undefined;
}
