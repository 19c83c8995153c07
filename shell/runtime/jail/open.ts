/** Sets a jail up, and clears up after it. */
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import type { Confinement } from "../../../core/guard/jail.ts";
import { cacheCandidates, cacheFolders } from "../../../core/guard/jail_caches.ts";
import { layoutOf } from "../../../core/guard/jail_layout.ts";
import { bubblewrap } from "../../../core/guard/jail_linux.ts";
import { sandboxExec } from "../../../core/guard/jail_macos.ts";
import type { Recipe } from "../../../core/guard/jail_recipes.ts";
import type { Site } from "../../../core/guard/rules.ts";
import { isWithin, shortPath } from "../../../core/util/path.ts";
import { attempt, DISK } from "../disk.ts";
import { ignored } from "../workspace/git.ts";
import { changesIn } from "./changes.ts";
import { keepConfigs, keepEntries, keepRefs, type LooseObjects } from "./keeper.ts";
import { findProgram, machineOf, ON_MAC } from "./machine.ts";
import { erect, type Stages } from "./stages.ts";

/** A recipe, with the program that follows it and all that its jails share. */
export interface Way extends Recipe {
  readonly program: string;
  readonly stages: Stages;
  readonly objects: LooseObjects;
  /** The temp directories in the project that git ignores. Asking git for each command would take too long. */
  readonly ignoredTemps: readonly string[];
  /** The hooks and config files that git's config names, which no jailed script can change. */
  readonly gitControls: readonly string[];
}

/** A jail that is set up for one command, or in a trial for one after another. */
export interface OpenJail {
  /** The words that go before a command. */
  readonly prefix: readonly string[];
  /**
   * Clears up, and names what was changed inside and did not last. For `discard`, those are the project's files that
   * git does not ignore. For `contained`, they are the protected paths and parts of git that were put back.
   */
  close(): Promise<string[]>;
}

/** Those of `folders` that are in the project and that git ignores. They need not exist. */
export async function ignoredFolders(site: Site, folders: readonly string[]): Promise<string[]> {
  const [root] = site.project;
  const asked = (path: string): string => shortPath(path, root) + (DISK.isDirectory(path) ? "" : "/");
  const inside = folders.filter((path) => path !== root && isWithin(path, root));
  const found = await ignored(site, inside.map(asked));
  return inside.filter((path) => found.has(asked(path)));
}

export async function openJail(site: Site, way: Way, confinement: Confinement): Promise<OpenJail> {
  const { kind } = confinement;
  const projectCaches = kind === "discard" && !way.mounter
    ? await ignoredFolders(site, cacheCandidates(site, DISK, ON_MAC))
    : [];
  // Only a folder that exists can be mounted, and inside, home is read-only.
  if (kind === "contained" && !ON_MAC) {
    const caches = cacheFolders(site, process.env, (program) => findProgram(program) !== undefined);
    for (const path of [...caches, ...confinement.writable ?? []]) attempt(() => mkdirSync(path, { recursive: true }));
  }

  const isStaged = kind === "discard" && way.mounter !== undefined;
  const stage = way.stages.lease(isStaged);
  const release = (): void => stage.release(isStaged ? cacheFolders(site, process.env).map(DISK.realPath) : []);
  try {
    const machine = machineOf(site, [...way.ignoredTemps, ...projectCaches], way.gitControls);
    const layout = layoutOf(site, way, confinement, stage, machine);
    const { program } = way;
    const built = ON_MAC
      ? { prefix: sandboxExec(layout, site, program), folders: [], links: [] }
      : bubblewrap(layout, { recipe: way, program, uid: process.getuid!(), gid: process.getgid!(), folder: stage.own });
    erect(built);
    const restorers = [
      keepEntries(layout.unheld, way.stageIn),
      keepRefs(layout.gitDirs),
      keepConfigs(layout.configs, way.stageIn),
      way.objects.keep(layout.objectFolders, join(stage.folder, "objects")),
    ];
    const close = async (): Promise<string[]> => {
      try {
        if (isStaged) return await changesIn(site, join(stage.changes, site.project[0]));
        const restored = await Promise.all(restorers.map((restore) => restore()));
        return restored.flat().map((path) => shortPath(path, site.cwd)).sort();
      } finally {
        release();
      }
    };
    let closed: Promise<string[]> | undefined;
    return { prefix: built.prefix, close: () => closed ??= close() };
  } catch (error) {
    release();
    throw error;
  }
}
