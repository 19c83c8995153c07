/** The file in which a project's lasting grants are kept. It is among the user's own, where the agent cannot write. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readGrants, withGrant, writeGrants } from "../../core/guard/grants.ts";
import type { Grant } from "../../core/guard/rules.ts";
import { digest } from "../../core/util/text.ts";
import { attempt, writePrivately } from "./disk.ts";

function fileOf(dataFolder: string, project: string): string {
  return join(dataFolder, "grants", `${digest(project)}.json`);
}

export function loadGrants(dataFolder: string, project: string): readonly Grant[] {
  const path = fileOf(dataFolder, project);
  return existsSync(path) ? readGrants(attempt(() => readFileSync(path, "utf8")) ?? "", project) : [];
}

/** The file is read again first, as another session may have changed it. */
export function storeGrant(dataFolder: string, project: string, grant: Grant, kept: boolean): void {
  const grants = withGrant(loadGrants(dataFolder, project), grant, kept);
  writePrivately(fileOf(dataFolder, project), writeGrants(grants, project));
}
