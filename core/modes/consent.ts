/** What becomes of a config that has been read: what holds at once, and what the user is asked about. */
import { ask, complain, type Output, warn } from "../reducer.ts";
import type { Setup } from "../session/setup.ts";
import { shortPath } from "../util/path.ts";
import { lines, listed, oneLine } from "../util/text.ts";
import type { Config, ConfigResult } from "./mode.ts";
import { allChanges, permissionChanges } from "./permissions.ts";

/** Why the permissions that the user last had in force are not known, if they are not. */
export function lostRecords({ sources = [] }: Config): string[] {
  return sources.flatMap(({ lost }) => lost ? [`${lost}: this record of your last config cannot be read.`] : []);
}

/** What the user must agree to before `read` takes the place of `kept`. */
export function changesIn(read: ConfigResult, kept: Config): string[] {
  return [...lostRecords(kept), ...permissionChanges(kept, read.config)];
}

export function refuseFaults({ faults }: ConfigResult): Output {
  return complain(lines(...faults, "The last good config stays in force."));
}

export function confirmChanges(read: ConfigResult, changes: readonly string[], { hasUI }: Setup): Output {
  if (!hasUI) {
    return warn(lines("A config file changed a permission. With nobody to confirm it, it is not applied.", ...changes));
  }
  return ask({
    type: "confirm",
    title: "Apply the changed permissions?",
    message: lines(...changes, "The agent may have made this edit."),
    cautious: true,
    yes: { type: "config_confirmed", read },
    no: { type: "config_refused" },
  });
}

export const REFUSED = "It stays out of force until you accept it. To be asked again, run /mode reload.";

/** The dialog shows every file whole, and then, next to the answer, what accepting would change. */
export function offerProject({ config, offer }: ConfigResult, { hasUI, project: [root] }: Setup): Output[] {
  if (!offer) return [];
  const files = offer.sources.flatMap((source) => source.files);
  const changes = allChanges(config, offer.config);
  if (!hasUI) {
    const names = listed(files.map(({ path }) => shortPath(path, root)));
    const said = `The project's config (${names}) has not been accepted, and there is nobody to ask. ` +
      "Its limits hold, but this is not in force:";
    return [warn(lines(said, ...changes))];
  }
  // No character may hide a part of what is accepted.
  const contents = files.flatMap(({ path, text }) => [
    shortPath(path, root),
    ...text.trimEnd().split(/\r\n?|\n/).map((line) => `│ ${line.replace(/(?!\t)[\p{Cc}\p{Cf}]/gu, "�")}`),
  ]);
  const isChanged = config.sources?.some(({ accepted, folder }) =>
    accepted && offer.sources.some((source) => source.folder === folder)
  );
  const title = lines(
    "Accept this project's config?",
    ...contents,
    "",
    "Its limits hold already. Accepting also changes this:",
    ...changes,
    offer.config.checks && "Checks run as your own commands, outside the guard.",
    isChanged && "The files have changed since you accepted them, maybe by the agent's hand.",
  );
  // This opens at the start, where the user may be typing ahead, so Enter alone must not accept.
  const refused = { type: "config_refused" } as const;
  const choices = [{ label: "Not now", signal: refused }, {
    label: "Accept",
    signal: { type: "project_accepted", offer } as const,
  }];
  return [ask({ type: "choose", title, choices, dismissed: refused })];
}

/** What a loop or a checked build says while some of the project's checks are not in force. */
export function unacceptedChecks({ unaccepted_checks: checks }: Config, { hasUI }: Setup): Output[] {
  if (!checks) return [];
  const how = hasUI ? "run /mode reload" : "start a session in a terminal";
  const names = listed(checks.map((check) => oneLine(check, 80)));
  return [warn(`The project's checks wait for your acceptance, and are not run: ${names}. To accept them, ${how}.`)];
}
