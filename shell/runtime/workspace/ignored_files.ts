/** Finds which of the files that a call would replace are the user's and are ignored by git, so that no snapshot has them. */
import { statSync } from "node:fs";
import type { Site } from "../../../core/guard/rules.ts";
import { type CallTime, isAgents } from "../../../core/guard/stakes.ts";
import { shortPath } from "../../../core/util/path.ts";
import { attempt } from "../disk.ts";
import { ignored } from "./git.ts";

export async function usersIgnored(
  paths: readonly string[],
  calls: readonly CallTime[],
  site: Site,
): Promise<string[]> {
  const name = (path: string): string => shortPath(path, site.project[0]);
  const found = paths.filter((path) => {
    const stats = attempt(() => statSync(path, { throwIfNoEntry: false }));
    return stats?.isFile() && stats.size > 0 && !isAgents([stats.birthtimeMs, stats.mtimeMs], calls);
  });
  const names = await ignored(site, found.map(name), "rules only");
  return found.filter((path) => names.has(name(path)));
}
