/** What can be told of the extension that provides `subagent`, and of other extensions that take our names. */
import { constants, copyFileSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { COMMANDS } from "../core/commands.ts";
import { isWithin } from "../core/path.ts";
import { DISK, realPath } from "./disk.ts";
import { agentDir } from "./host.ts";
import type { Session } from "./session.ts";

function provider({ pi }: Session): "none" | "example" | "other" {
  const tool = pi.getAllTools().find(({ name }) => name === "subagent");
  if (!tool || !pi.getActiveTools().includes("subagent")) return "none";
  const fields = Object.keys((tool.parameters as { properties?: object }).properties ?? {});
  return fields.includes("confirmProjectAgents") && !fields.includes("action") ? "example" : "other";
}

function isOurs(path: string, { root }: Session): boolean {
  return isWithin(realPath(path), join(root, "dist"));
}

/** Only Pi's example always starts a new Pi, and that loads this package only if it is installed for the user. */
export function childrenAreGated(session: Session): boolean {
  const own = session.pi.getCommands().find(({ source, sourceInfo }) =>
    source === "extension" && isOurs(sourceInfo.path, session)
  );
  return provider(session) === "example" && own?.sourceInfo.scope === "user";
}

/** Pi numbers a command that two extensions register: `/plan:1`, `/plan:2`. */
export function findRivals(session: Session): string[] {
  const clashing = session.pi.getCommands().filter(({ name }) =>
    /:\d+$/.test(name) && Object.hasOwn(COMMANDS, name.replace(/:\d+$/, ""))
  );
  const others = clashing.map(({ sourceInfo }) => sourceInfo).filter(({ path }) => !isOurs(path, session));
  return [...new Set(others.map(({ origin, source, path }) => origin === "package" ? source : path))];
}

export function attachSubagents(session: Session): void {
  const [shipped, installed] = [join(session.root, "agents"), join(agentDir(), "agents")];
  session.performers.find_subagents = ({ named }) => {
    const missing = DISK.list(shipped).filter((file) => !existsSync(join(installed, file))).map((file) =>
      file.replace(/\.md$/, "")
    );
    session.dispatch({ type: "subagents_found", provider: provider(session), missing, named });
  };
  session.performers.copy_agents = ({ names }) => {
    mkdirSync(installed, { recursive: true });
    for (const name of names) {
      copyFileSync(join(shipped, `${name}.md`), join(installed, `${name}.md`), constants.COPYFILE_EXCL);
    }
    session.tell(`Copied ${names.join(", ")} to ${installed}.`);
  };
}
