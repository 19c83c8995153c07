/** Finds which of the files that a call would replace are the user's and are ignored by git, so that no snapshot has them. */
import { statSync } from "node:fs";
import type { Site } from "../../../core/guard/rules.ts";
import { shortPath } from "../../../core/util/path.ts";
import { attempt } from "../disk.ts";
import { ignored } from "./git.ts";

export class IgnoredFiles {
  /** Those that had no content when the agent first wrote them. */
  private readonly agents = new Set<string>();

  async among(paths: readonly string[], site: Site): Promise<string[]> {
    const name = (path: string): string => shortPath(path, site.project[0]);
    const found = paths.filter((path) => {
      const stats = attempt(() => statSync(path, { throwIfNoEntry: false }));
      if (!stats?.size) this.agents.add(path);
      return stats?.isFile() && !this.agents.has(path);
    });
    const names = await ignored(site, found.map(name), "rules only");
    return found.filter((path) => names.has(name(path)));
  }
}
