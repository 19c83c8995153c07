/** Finds a jail that holds on this machine. */
import { randomUUID } from "node:crypto";
import { accessSync, constants, existsSync, lstatSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Confinement } from "../../../core/guard/jail.ts";
import {
  overlayRecipes,
  plainRecipes,
  type Recipe,
  stagePlaces,
  whyFailed,
  whyMissing,
} from "../../../core/guard/jail_recipes.ts";
import type { Jail, Site } from "../../../core/guard/rules.ts";
import { attempt, DISK, messageOf, realPath } from "../disk.ts";
import { controlsOf } from "../workspace/git.ts";
import { execute } from "../workspace/process.ts";
import { LooseObjects } from "./keeper.ts";
import { findProgram, kernelFile, mountPoints, ON_MAC } from "./machine.ts";
import { ignoredFolders, type OpenJail, openJail, type Way } from "./open.ts";
import { Stages, sweep } from "./stages.ts";

export interface Probed {
  readonly jail: Jail;
  readonly way?: Way;
  /** Whether a `trial` can be opened. */
  readonly trial?: boolean;
  /** Whether a `discard` jail's command can run inside a trial. The kernel stacks only two overlays. */
  readonly nests?: boolean;
  /** Removes the warm caches and all else that the jails have shared. A jail that is opened later starts afresh. */
  dispose?(): void;
}

const DISCARD: Confinement = { kind: "discard", network: false };
const PATIENCE = 10_000;

export async function probe(site: Site): Promise<Required<Omit<Probed, "way">> & Probed> {
  const none = { trial: false, nests: false, dispose: (): void => {} };
  const program = findProgram(ON_MAC ? "sandbox-exec" : "bwrap");
  if (!program) return { ...none, jail: { kind: "none", why: whyMissing(ON_MAC) } };

  const places = stagePlaces(site).filter((place) => attempt(() => (accessSync(place, constants.W_OK), true))).map((
    place,
  ) => realPath(place));
  places.forEach(sweep);
  const ignoredTemps = await ignoredFolders(site, site.tempDirs).catch(() => []);
  const gitControls = await controlsOf(site).catch(() => []);
  let fault = "no temp directory outside the project can be written";
  const firstOf = async (recipes: readonly Recipe[]): Promise<Way | undefined> => {
    for (const recipe of recipes) {
      const stages = new Stages(recipe.stageIn, site.home);
      const way = { ...recipe, program, stages, objects: new LooseObjects(), ignoredTemps, gitControls };
      if ((fault = await faultOf(site, way, [DISCARD])) === "") return way;
      stages.dispose();
    }
    return undefined;
  };

  const plain = await firstOf(places.slice(0, 1).flatMap((place) => plainRecipes(place, ON_MAC)));
  if (!plain) {
    const restricted = kernelFile("/proc/sys/kernel/apparmor_restrict_unprivileged_userns").trim() === "1";
    return { ...none, jail: { kind: "none", why: whyFailed(realPath(program), fault, { onMac: ON_MAC, restricted }) } };
  }
  const better = ON_MAC ? undefined : await firstOf(overlayRecipes(site, plain, {
    places,
    mounts: mountPoints(),
    help: (await execute(program, ["--help"], { cwd: site.cwd, timeout: PATIENCE })).stdout.toString(),
  }));
  if (better) plain.stages.dispose();
  const way = better ?? plain;
  const holds = async (...layers: Confinement[]): Promise<boolean> => !!better && !await faultOf(site, way, layers);
  const [trial, nests] = await Promise.all([holds({ kind: "trial" }), holds({ kind: "trial" }, DISCARD)]);
  return {
    jail: { kind: better ? "overlay" : "read-only", program: ON_MAC ? "sandbox-exec" : "bubblewrap" },
    way,
    trial,
    nests,
    dispose: () => way.stages.dispose(),
  };
}

/** Says what is wrong with jails, one inside the other, if anything: a command must run, and its writes must not land. */
async function faultOf(site: Site, way: Way, layers: readonly Confinement[]): Promise<string> {
  const holdsHome = layers.includes(DISCARD) && !site.tempDirs.includes(site.home);
  const name = `.pi-gearbox-probe-${randomUUID()}`;
  const [root] = site.project;
  const canaries = [root, ...holdsHome ? [site.home] : []].map((folder) => join(folder, name));
  const jails: OpenJail[] = [];
  try {
    for (const confinement of layers) jails.push(await openJail(site, way, confinement));
    // An overlay that was not mounted would swallow the writes too, so the project has to be seen.
    const script = '[ -e "$0" ] && for f; do (echo > "$f") 2>/dev/null || :; done && echo ran';
    const known = DISK.list(root).map((name) =>
      join(root, name)
    ).find((path) => attempt(() => !lstatSync(path).isSymbolicLink())) ?? root;
    const [program, ...args] = [
      ...jails.flatMap(({ prefix }) =>
        prefix
      ),
      "/bin/sh",
      "-c",
      script,
      known,
      ...canaries,
    ];
    const { stdout, stderr } = await execute(program!, args, { cwd: site.cwd, timeout: PATIENCE });
    if (canaries.some((path) => existsSync(path))) return "a write inside it landed";
    return stdout.toString() === "ran\n" ? "" : stderr.split("\n")[0] || "it ran nothing";
  } catch (error) {
    return messageOf(error);
  } finally {
    for (const path of canaries) attempt(() => rmSync(path));
    await Promise.allSettled(jails.map((jail) => jail.close()));
  }
}
