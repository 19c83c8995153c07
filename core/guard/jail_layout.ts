/** What a jail opens, hides and throws away, given what the machine is like. */
import type { Disk } from "../bash/command.ts";
import { dirname, isWithin, join, shortPath } from "../util/path.ts";
import type { Confinement, Environment, Layout, Mount } from "./jail.ts";
import { cacheFolders, HOME_STATE, lastingFolders, workFolders } from "./jail_caches.ts";
import { gitParts, withoutGc } from "./jail_git.ts";
import { hasMounts, type Recipe } from "./jail_recipes.ts";
import type { Site } from "./rules.ts";

/** The machine just before one command. A function is called only by a confinement that needs its answer. */
export interface Machine {
  readonly disk: Disk;
  exists(path: string): boolean;
  mounts(): readonly string[];
  /** The socket files that some process listens on. Only a `thorough` search finds those bound by a relative name. */
  sockets(thorough: boolean): readonly string[];
  /** The project's git directory, and the one that its worktrees share. */
  gitDirs(): readonly string[];
  /** Those of `cacheCandidates` and of the temp directories that git ignores. */
  readonly ignored: readonly string[];
  /** The hooks and config files that git's config names. */
  readonly gitControls: readonly string[];
  readonly env: Environment;
  readonly asRoot: boolean;
  readonly onMac: boolean;
}

/** The jails' own files. */
export interface Stage {
  /** The folder that holds all of the others, and lasts as long as the host. */
  readonly folder: string;
  /** An empty file. */
  readonly empty: string;
  /** The temp directory, in place of one that is part of the project. */
  readonly temp: string;
  /** A link to home, alone in its folder. */
  readonly home: string;
  /** Takes the changes to the project, each at its whole path. */
  readonly changes: string;
  /** The same for home and the caches. */
  readonly warm: string;
}

interface Given {
  readonly site: Site;
  readonly recipe: Recipe;
  readonly stage: Stage;
  readonly machine: Machine;
}

/** What programs need of `/run` on NixOS, besides the `PATH`. */
const NIX = ["/run/current-system", "/run/opengl-driver"];
/** Devices to compute with. Disks stay out of reach. */
const DEVICES = /^(nvidia.*|dri|kfd|dxg|kvm)$/;
/** In a user namespace root's files seem to be nobody's, and ssh will not start if it has to include such a file. */
const SSH_INCLUDES = "/etc/ssh/ssh_config.d";

/** Mounts by their path. A later one replaces an earlier one at the same path. */
class Mounts {
  private readonly byPath = new Map<string, Mount>();

  add(mount: Mount): void {
    this.byPath.set(mount.path, mount);
  }

  set(type: Exclude<Mount["type"], "overlay" | "link" | "view" | "hidden file">, paths: readonly string[]): void {
    for (const path of paths) this.add({ type, path });
  }

  /** The mount that decides what is at `path`. */
  at(path: string): Mount | undefined {
    return this.byPath.get(path) ?? (path === "/" ? undefined : this.at(dirname(path)));
  }

  isOpen(path: string): boolean {
    const type = this.at(path)?.type;
    return type === "write" || type === "pin";
  }

  drop(unwanted: (path: string) => boolean): void {
    for (const path of this.byPath.keys()) if (unwanted(path)) this.byPath.delete(path);
  }

  /** A folder can be moved with the mounts in it, but a mount point cannot be. So each folder above one is made one. */
  pin(): void {
    for (const { path } of this.sorted()) {
      const above = this.at(dirname(path));
      if (!above || !this.isOpen(above.path)) continue;
      for (let each = dirname(path); each !== above.path; each = dirname(each)) this.set("pin", [each]);
    }
  }

  sorted(): Mount[] {
    return [...this.byPath.values()].sort((a, b) => a.path.length - b.path.length);
  }
}

export function layoutOf(
  site: Site,
  recipe: Recipe,
  confinement: Confinement,
  stage: Stage,
  machine: Machine,
): Layout {
  const given = { site, recipe, stage, machine };
  const mounts = new Mounts();
  const rest = confinement.kind === "trial"
    ? trial(mounts, given)
    : confinement.kind === "contained"
    ? contained(mounts, given, confinement)
    : unchanging(mounts, given, confinement.kind);
  hide(mounts, given, confinement.hidden ?? []);
  if (confinement.kind === "discard") isolate(mounts, given);
  else connect(mounts, given, confinement.kind);
  return {
    confinement,
    unheld: [],
    objectFolders: [],
    gitDirs: [],
    configs: [],
    env: {},
    ...rest,
    mounts: mounts.sorted(),
  };
}

/** Folders that a jail can open: on Linux, they have to exist. */
function openable(paths: readonly string[], { disk, onMac }: Machine): string[] {
  return paths.filter((path) => onMac || disk.isDirectory(path)).map(disk.realPath);
}

/** Clang and Swift keep their modules beside the user's temp directory. */
function moduleCaches({ tempDirs }: Site): string[] {
  return tempDirs.filter((temp) => /^\/private\/var\/folders\/.*\/T$/.test(temp)).map((temp) => join(temp, "../C"));
}

function trial(mounts: Mounts, { site, recipe, stage, machine }: Given): Partial<Layout> {
  if (!recipe.mounter) throw new Error("A trial needs an overlay, and this machine's jail has none.");
  for (const path of site.project.filter(machine.disk.isDirectory)) {
    mounts.add({ type: "overlay", path, lower: path, upper: join(stage.changes, path) });
  }
  // A jail nested in this one could lay no overlay on a home that has these mounts in it. It gets home as it is outside.
  mounts.set("blank", [dirname(stage.home)]);
  mounts.add({ type: "view", path: stage.home, source: site.home });
  return {};
}

function contained(
  mounts: Mounts,
  { site, stage, machine }: Given,
  { writable, opensConfig, opensHooks }: Extract<Confinement, { kind: "contained" }>,
): Partial<Layout> {
  const { disk } = machine;
  const [root] = site.project;
  // The git directory is protected from the file tools as a whole. Git itself needs most of it.
  const guarded = site.protectedPaths.filter((path) =>
    path !== join(root, ".git") && !site.project.slice(1).includes(path)
  );
  const folders = [...lastingFolders(site, writable, machine.env), ...moduleCaches(site)];
  const lasting = folders.filter((path) => machine.onMac || machine.exists(path)).map(disk.realPath);
  if (!isWithin(site.home, workFolders(site)[0])) mounts.set("read", [site.home]);
  mounts.set("write", lasting.filter((path) => !guarded.some((other) => isWithin(path, other))));
  mounts.set("blank", [stage.folder]);

  const git = gitParts(root, machine.gitDirs(), disk);
  const objectFolders = git.objectFolders.filter((path) => mounts.isOpen(path));
  mounts.set("pin", objectFolders);
  const isThere = (path: string): boolean => machine.exists(path) && disk.realPath(path) === path;
  const configs = opensConfig ? git.gitDirs.map((folder) => join(folder, "config")).filter(isThere) : [];
  const closed = [...new Set([...guarded, ...git.closed, ...opensHooks ? [] : machine.gitControls])].filter((path) =>
    mounts.isOpen(path) && !configs.includes(path)
  );
  const held = closed.filter(isThere);
  const links = closed.filter((path) => disk.realPath(path) !== path);
  mounts.set("read", [
    ...held,
    ...links.map(disk.realPath).filter((path) => machine.exists(path) && mounts.isOpen(path)),
  ]);
  // What the host writes meanwhile could not be told from what the command wrote.
  const isHosts = (path: string): boolean => (site.logs ?? []).some((log) => isWithin(log, path));
  const unheld = closed.filter((path) => !held.includes(path) && !isHosts(path));
  return {
    unheld,
    objectFolders,
    configs,
    gitDirs: git.gitDirs.filter((path) => mounts.isOpen(path)),
    env: withoutGc(machine.env),
  };
}

/** The folders of home, and the caches outside it, that get an overlay. */
function homeOverlays({ site, recipe, machine }: Given): string[] {
  if (!recipe.overlaysHome) return [];
  const { home, tempDirs } = site;
  const all = machine.mounts();
  const own = hasMounts(home, all) ? openable(HOME_STATE.map((name) => join(home, name)), machine) : [home];
  const apart = openable(cacheFolders(site, machine.env), machine).filter((path) =>
    ![home, ...tempDirs].some((folder) => isWithin(path, folder))
  );
  const folders = [...own, ...apart].filter((path) => !hasMounts(path, all));
  return folders.filter((path) => !folders.some((other) => other !== path && isWithin(path, other)));
}

function unchanging(mounts: Mounts, given: Given, kind: "discard" | "read"): Partial<Layout> {
  const { site, recipe, stage, machine } = given;
  const { home, project: [root] } = site;
  const isStaged = kind === "discard" && recipe.mounter !== undefined;
  mounts.set("read", [...site.project, home].filter((path) => path !== "/"));
  for (const path of homeOverlays(given).filter((path) => !isStaged || !isWithin(path, root))) {
    const lower = isWithin(path, home) ? join(stage.home, shortPath(path, home)) : path;
    mounts.add({ type: "overlay", path, lower, upper: isStaged ? join(stage.warm, path) : undefined });
  }
  for (const path of isStaged ? site.project.filter(machine.disk.isDirectory) : []) {
    mounts.add({ type: "overlay", path, lower: path, upper: join(stage.changes, path) });
  }
  if (!recipe.overlaysHome) mounts.set("write", openable(cacheFolders(site, machine.env), machine));

  // A temp directory in the project may hold the user's work, unless git ignores it.
  const temps = site.tempDirs.filter((temp) => root === "/" || !isWithin(temp, root));
  const isReplaced = ![...temps, ...machine.ignored].includes(site.tempDirs[0]!);
  mounts.set("write", [...temps, ...moduleCaches(site), ...machine.ignored, ...isReplaced ? [stage.temp] : []]);
  mounts.set("blank", [stage.folder]);
  const exposed = site.protectedPaths.filter((path) => mounts.isOpen(path));
  mounts.set("read", exposed.filter((path) => machine.onMac || machine.exists(path)).map(machine.disk.realPath));
  return { env: isReplaced ? { TMPDIR: stage.temp } : {} };
}

function hide(mounts: Mounts, { site, stage, machine }: Given, hidden: readonly string[]): void {
  const paths = hidden.filter(machine.exists).map(machine.disk.realPath);
  // The longest go first, so that a folder's mount replaces those of what is hidden inside it.
  for (const path of paths.sort((a, b) => b.length - a.length)) {
    const spared = [...site.project, ...site.tempDirs].filter((folder) => folder !== path && isWithin(folder, path));
    mounts.drop((each) => isWithin(each, path) && !spared.some((folder) => isWithin(each, folder)));
    mounts.add(
      machine.disk.isDirectory(path)
        ? { type: "hidden folder", path }
        : { type: "hidden file", path, source: stage.empty },
    );
  }
  mounts.pin();
}

/** Cuts the machine's sockets off, and brings back what programs need of the `/run` that is emptied for that. */
function isolate(mounts: Mounts, { machine }: Given): void {
  const { disk } = machine;
  const keep = (path: string): void => {
    if (!path.startsWith("/run/") || mounts.at(path) || !machine.exists(path)) return;
    // fnm's `npm` leads to `../lib` of the folder behind a link, so the link is made again rather than mounted through.
    let outermost = path;
    while (disk.realPath(dirname(outermost)) !== dirname(outermost)) outermost = dirname(outermost);
    const source = disk.realPath(outermost);
    mounts.add(source === outermost ? { type: "read", path } : { type: "link", path: outermost, source });
    keep(source);
  };
  const needed = [disk.realPath("/etc/resolv.conf"), ...NIX, ...machine.env.PATH?.split(":") ?? []];
  for (const path of needed.sort((a, b) => a.length - b.length)) keep(path.replace(/\/+$/, ""));

  // An overlay cuts off the sockets under it. A bind does not, so there each is covered.
  const isReached = (socket: string): boolean => {
    const type = mounts.at(socket)?.type;
    return type ? type === "read" || mounts.isOpen(socket) : !/^\/(run|dev)\//.test(socket);
  };
  mounts.set("mute", machine.sockets(true).filter(isReached));
}

/** Brings back what the jail's own mounts have cut off. */
function connect(mounts: Mounts, { machine }: Given, kind: Confinement["kind"]): void {
  const { disk, env: { SSH_AUTH_SOCK: agent } } = machine;
  mounts.set("read", machine.sockets(false).filter((socket) => mounts.at(socket)?.type === "overlay"));
  // The agent lends keys without showing them, and may listen in the folder that holds them.
  const agents = agent?.startsWith("/") && machine.exists(agent) ? [disk.realPath(agent)] : [];
  mounts.set("read", agents.filter((socket) => mounts.at(socket)?.type === "hidden folder"));
  if (machine.onMac) return;
  if (!machine.asRoot && disk.list(SSH_INCLUDES).length > 0) mounts.set("blank", [disk.realPath(SSH_INCLUDES)]);
  if (kind === "trial") return;
  mounts.set("device", disk.list("/dev").filter((name) => DEVICES.test(name)).map((name) => `/dev/${name}`));
}
