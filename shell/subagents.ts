/** What can be told of the extension that provides `subagent`. */
import { constants, copyFileSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { DISK } from "./disk.ts";
import { agentDir } from "./host.ts";
import { isOurs } from "./rivals.ts";
import type { Session } from "./session.ts";

export function provider({ pi }: Session): "none" | "example" | "other" {
  const tool = pi.getAllTools().find(({ name }) => name === "subagent");
  if (!tool || !pi.getActiveTools().includes("subagent")) return "none";
  const fields = Object.keys((tool.parameters as { properties?: object }).properties ?? {});
  return fields.includes("confirmProjectAgents") && !fields.includes("action") ? "example" : "other";
}

/** Only Pi's example always starts a new Pi, and that loads this package only if it is installed for the user. */
export function childrenAreGated(session: Session): boolean {
  const own = session.pi.getCommands().find(({ source, sourceInfo }) =>
    source === "extension" && isOurs(sourceInfo.path, session)
  );
  return provider(session) === "example" && own?.sourceInfo.scope === "user";
}

/** The shipped agents that are not in the folder where Pi's example looks. */
export function missingAgents({ root }: Session): string[] {
  const missing = DISK.list(join(root, "agents")).filter((file) => !existsSync(join(agentDir(), "agents", file)));
  return missing.map((file) => file.replace(/\.md$/, ""));
}

export function copyAgents(session: Session, names: readonly string[]): void {
  const folder = join(agentDir(), "agents");
  mkdirSync(folder, { recursive: true });
  for (const name of names) {
    copyFileSync(join(session.root, "agents", `${name}.md`), join(folder, `${name}.md`), constants.COPYFILE_EXCL);
  }
  session.tell(`Copied ${names.join(", ")} to ${folder}.`);
}
