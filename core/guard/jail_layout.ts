/** What a jail opens, hides and throws away, given what the machine is like. */
import type { Disk } from "../bash/command.ts";
import { isWithin, join } from "../util/path.ts";
import type { Layout } from "./jail.ts";
import type { Site } from "./rules.ts";

/** Where tools keep state under home. Each gets an overlay when home as a whole cannot. */
const HOME_STATE =
  ".cache .config .local .npm .yarn .bun .deno .cargo .rustup go .gradle .m2 .nuget .dotnet .mix .hex .composer .gem .swiftpm"
    .split(" ");

/** With no overlay, these are written for real: they hold nothing that a tool cannot make again. */
const HOME_CACHES =
  ".cache .npm/_cacache .npm/_logs .cargo/registry .gradle/caches .m2/repository go/pkg/mod Library/Caches".split(" ");

/** The same in the project, for those that git ignores. */
const PROJECT_CACHES = [
  "node_modules/.cache node_modules/.vite node_modules/.vite-temp .next .nuxt .turbo .svelte-kit .parcel-cache coverage",
  "__pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .hypothesis target .gradle .build _build .zig-cache .phpunit.cache",
].flatMap((names) => names.split(" "));

/** One way to build a jail. */
export interface Recipe {
  /** Where the project's changes are staged. Without it there are no overlays. */
  readonly stageIn?: string;
  readonly overlaysHome?: boolean;
}

/** The machine just before one command. */
export interface Machine {
  readonly disk: Disk;
  exists(path: string): boolean;
  readonly mounts: readonly string[];
  /** The socket files that some process listens on. */
  readonly sockets: readonly string[];
  /** The folders on the `PATH`. */
  readonly programFolders: readonly string[];
  /** Those of `cacheCandidates` that git ignores. */
  readonly ignoredCaches: readonly string[];
  readonly asRoot: boolean;
}

function hasMounts(folder: string, mounts: readonly string[]): boolean {
  return mounts.some((mount) => mount !== folder && isWithin(mount, folder));
}

/** The recipes to try, best first. An overlay cannot be staged on another one, and it would hide the mounts under it. */
export function recipesFor(site: Site, mounts: readonly string[], hasOverlays: boolean): Recipe[] {
  const stages = hasOverlays && !hasMounts(site.project[0], mounts) ? [site.tempDirs[0]!, "/dev/shm"] : [];
  return [...[true, false].flatMap((overlaysHome) => stages.map((stageIn) => ({ stageIn, overlaysHome }))), {}];
}

/** The project's cache folders that a jail with no overlay may open, if git ignores them. A link could lead anywhere. */
export function cacheCandidates({ project: [root], cwd }: Site, disk: Disk): string[] {
  const folders = [...new Set([root, cwd])].flatMap((folder) => PROJECT_CACHES.map((name) => join(folder, name)));
  return folders.filter((path) => disk.isDirectory(path) && disk.realPath(path) === path);
}

export function layoutOf(
  site: Site,
  { overlaysHome }: Recipe,
  { network, stage }: Pick<Layout, "network" | "stage">,
  machine: Machine,
): Layout {
  const { home, tempDirs, project: [root, ...others] } = site;
  const { disk, mounts, sockets, asRoot } = machine;
  const inHome = (names: readonly string[]): string[] =>
    names.map((name) => join(home, name)).filter(disk.isDirectory).map(disk.realPath);
  const ofHome = !overlaysHome ? [] : hasMounts(home, mounts) ? inHome(HOME_STATE) : [home];
  const overlays = stage ? [...others, ...ofHome] : [];
  const isOpen = (path: string): boolean =>
    tempDirs.some((temp) => isWithin(path, temp)) && ![root, home].some((folder) => isWithin(path, folder));
  const inRun = [disk.realPath("/etc/resolv.conf"), ...machine.programFolders].filter((path) =>
    path.startsWith("/run/")
  );
  return {
    site,
    network,
    stage,
    overlays: overlays.filter((path) => disk.isDirectory(path) && !isWithin(path, root) && !hasMounts(path, mounts)),
    caches: [...overlaysHome ? [] : inHome(HOME_CACHES), ...machine.ignoredCaches],
    kept: [...inRun, ...site.protectedPaths.filter(isOpen).map(disk.realPath)].filter(machine.exists),
    sockets,
    asRoot,
  };
}
