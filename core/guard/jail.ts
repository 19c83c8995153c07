/** What a jail allows, as arguments for bubblewrap and as a profile for `sandbox-exec`. */
import { dirname, isWithin, join } from "../util/path.ts";
import type { Site } from "./rules.ts";

/** The machine as it is just before one command. All paths exist. */
export interface Layout {
  readonly site: Site;
  readonly network: boolean;
  /** The folder whose `upper` takes the project's changes. Without one, the project is read-only. */
  readonly stage?: string;
  /** Further folders whose changes are thrown away. */
  readonly overlays: readonly string[];
  /** Cache folders that are really written. */
  readonly caches: readonly string[];
  /** Paths that are only read, but lie where the jail hides or opens things: in `/run` or the temp directory. */
  readonly kept: readonly string[];
  readonly sockets: readonly string[];
  readonly asRoot: boolean;
}

export function bubblewrapArgs({ site, network, stage, overlays, caches, kept, sockets, asRoot }: Layout): string[] {
  const [root] = site.project;
  const mounts = new Map<string, string[]>();
  const bind = (option: string, path: string): unknown => mounts.set(path, [option, path, path]);
  const held = [...site.project, site.home, ...kept].filter((path) => path !== "/");

  for (const temp of site.tempDirs) {
    // A mount point cannot be renamed, so pinning the folders above a project in the temp directory keeps it in place.
    for (const path of held.filter((each) => isWithin(each, temp))) {
      const above: string[] = [];
      for (let each = path; each !== temp; each = dirname(each)) above.push(each);
      const outermost = above.findLastIndex((each) => held.includes(each));
      for (const each of above.slice(outermost + 1)) bind("--bind", each);
    }
  }
  for (const path of held) bind("--ro-bind-try", path);
  for (const path of overlays) mounts.set(path, ["--overlay-src", path, "--tmp-overlay", path]);
  for (const path of [...site.tempDirs.filter((temp) => temp !== root), ...caches]) bind("--bind", path);
  if (stage) {
    mounts.set(root, ["--overlay-src", root, "--overlay", join(stage, "upper"), join(stage, "work"), root]);
    mounts.set(stage, ["--tmpfs", stage]);
  }
  // An overlay cuts off the sockets under it. A bind does not, so there each is covered.
  for (const socket of sockets) {
    const nearest = [...mounts].filter(([path]) => isWithin(socket, path)).sort(([a], [b]) => b.length - a.length)[0]
      ?.[1][0];
    if (nearest ? nearest.includes("bind") : !/^\/(run|dev)\//.test(socket)) {
      mounts.set(socket, ["--ro-bind", "/dev/null", socket]);
    }
  }
  return [
    ..."--ro-bind / / --dev /dev --proc /proc --tmpfs /run".split(" "),
    ...[...mounts].sort(([a], [b]) => a.length - b.length).flatMap(([, args]) => args),
    ..."--unshare-pid --unshare-ipc --die-with-parent".split(" "),
    ...network ? [] : ["--unshare-net"],
    // Root keeps its way with files, and loses the power to mount them anew.
    ...asRoot ? "--cap-drop ALL --cap-add CAP_DAC_OVERRIDE --cap-add CAP_FOWNER --cap-add CAP_CHOWN".split(" ") : [],
  ];
}

/** In a profile, the last rule that matches wins. */
export function sandboxProfile({ site, network, caches }: Layout): string {
  const under = (paths: readonly string[]): string =>
    paths.map((path) => `(subpath ${JSON.stringify(path)})`).join(" ");
  const held = [
    ...site.project,
    ...site.protectedPaths,
    ...site.tempDirs.some((temp) => isWithin(site.home, temp)) ? [site.home] : [],
  ];
  return [
    "(version 1) (allow default) (deny file-write*)",
    `(allow file-write* ${under([...site.tempDirs, "/dev/fd"])} (regex #"^/dev/(null|zero|tty.*|ptmx|dtracehelper)$"))`,
    `(deny file-write* ${under(held)})`,
    ...caches.length > 0 ? [`(allow file-write* ${under(caches)})`] : [],
    "(deny signal) (allow signal (target same-sandbox))",
    "(deny appleevent-send) (deny lsopen) (deny network*)",
    network
      ? '(allow network* (local ip) (remote ip)) (allow network-outbound (literal "/private/var/run/mDNSResponder"))'
      : '(allow network-bind network-inbound (local ip "localhost:*")) (allow network-outbound (remote ip "localhost:*"))',
  ].join("\n");
}
