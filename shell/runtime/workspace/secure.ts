/** Takes the snapshot before a destructive command, and finds what it lacks. */
import { lstatSync } from "node:fs";
import { resolve } from "node:path";
import type { Secured, Site } from "../../../core/guard/rules.ts";
import { overlap } from "../../../core/guard/stakes.ts";
import type { Point } from "../../../core/rewind/timeline.ts";
import { foldersOf } from "../../../core/snapshots/coverage.ts";
import { attempt } from "../disk.ts";
import { hasNewRules } from "./git.ts";
import type { Snapshots } from "./snapshots.ts";

export async function secure(
  snapshots: Snapshots,
  site: Site,
  paths: readonly string[],
  point?: Point,
): Promise<Secured> {
  const { snapshot, leftOut = [], error = "" } = await snapshots.mark(point);
  if (!snapshot) return { error };
  const { store } = snapshots;
  const atStake = (names: readonly string[]): string[] =>
    names.map((name) => resolve(store.top, name)).filter((path) =>
      paths.some((stake) => overlap(stake, path)) && attempt(() => lstatSync(path, { throwIfNoEntry: false }))
    );
  const folders = [".", ...paths, ...foldersOf(await store.list(snapshot))];
  const ignored = atStake(await store.gaps(snapshot));
  return {
    top: store.top,
    ignored,
    hasNewRules: ignored.length > 0 && paths.includes(site.project[0]) && await hasNewRules(site),
    leftOut: atStake(leftOut.map(({ path }) => path)),
    repositories: atStake(folders.map((folder) => `${folder}/.git`)),
  };
}
