/** Other extensions that take the package's names. */
import { COMMANDS } from "../../mod.ts";
import { isOurs } from "./own_files.ts";
import type { Pi, Source } from "./types.ts";

/** A warning for each. Pi numbers a command that two extensions register: `/plan:1`, `/plan:2`. */
export function findConflicts(pi: Pi, withOurTools: readonly Source[]): string[] {
  const clashing = pi.getCommands().filter(({ name }) =>
    name.includes(":") && Object.hasOwn(COMMANDS, name.replace(/:\d+$/, ""))
  );
  const others = [...clashing.map(({ sourceInfo }) => sourceInfo), ...withOurTools].filter(({ path }) => !isOurs(path));
  return [...new Set(others.map(({ origin, source, path }) => origin === "package" ? source : path))].map((name) =>
    `${name} takes names that pi-gearbox needs. Remove it (pi remove, or delete the file), then restart Pi.`
  );
}
