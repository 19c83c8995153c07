/** Other extensions that take the package's names. */
import { COMMANDS } from "../core/commands.ts";
import { isWithin } from "../core/util/path.ts";
import { realPath } from "./disk.ts";
import type { Source } from "./pi.ts";
import type { Session } from "./session.ts";

export function isOurs(path: string, { root }: Session): boolean {
  return isWithin(realPath(path), `${root}/dist`);
}

/** Pi numbers a command that two extensions register: `/plan:1`, `/plan:2`. */
export function findRivals(session: Session, withOurTools: readonly Source[]): string[] {
  const clashing = session.pi.getCommands().filter(({ name }) =>
    name.includes(":") && Object.hasOwn(COMMANDS, name.replace(/:\d+$/, ""))
  );
  const others = [...clashing.map(({ sourceInfo }) => sourceInfo), ...withOurTools].filter(({ path }) =>
    !isOurs(path, session)
  );
  return [...new Set(others.map(({ origin, source, path }) => origin === "package" ? source : path))];
}
