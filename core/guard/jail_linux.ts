/** A layout, as a command line for bubblewrap. */
import { join } from "../util/path.ts";
import type { Confinement, Layout, Mount, Overlay } from "./jail.ts";
import type { Recipe } from "./jail_recipes.ts";

/** Who builds the jail, and with what. */
export interface Builder {
  readonly recipe: Recipe;
  readonly program: string;
  readonly uid: number;
  readonly gid: number;
  /** The folder for what one jail's overlays need. */
  readonly folder: string;
}

/** What has to be there before the jail starts. */
export interface Scaffold {
  /** Each with the folder whose permissions it takes, if it is the top of an overlay. */
  readonly folders: readonly { readonly path: string; readonly like?: string }[];
  readonly links: readonly { readonly path: string; readonly source: string }[];
  readonly table?: { readonly path: string; readonly text: string };
}

const FILES = ["DAC_OVERRIDE", "FOWNER", "CHOWN"];

/** Root keeps its way with files, and loses the power to mount them anew. */
const CAPABILITIES: Readonly<Record<Exclude<Confinement["kind"], "trial">, readonly string[]>> = {
  discard: FILES,
  // For lsof, ping and dmesg.
  read: [...FILES, "SYS_PTRACE", "NET_RAW", "SYSLOG"],
  // For servers, which drop to another user, and have to be stopped.
  contained: [...FILES, "SETUID", "SETGID", "KILL", "NET_BIND_SERVICE", "NET_RAW"],
};

/** Takes a table in the format of fstab, and then the command. One `mount` for each overlay would take too long. */
const MOUNT_SCRIPT = 'mount -nca -T "$1" || exit 125; shift; exec "$@"';

function tableRow(...fields: readonly string[]): string {
  const octal = (char: string): string => `\\${char.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return `${fields.map((field) => field.replace(/[ \t\n\\]/g, octal)).join(" ")}\n`;
}

interface Parts extends Omit<Scaffold, "table"> {
  /** The arguments for bubblewrap. */
  readonly args: readonly string[];
  /** The rows of the table for `MOUNT_SCRIPT`. */
  readonly mounted: readonly string[];
}

function overlayParts({ path, lower, upper }: Overlay, folder: string, recipe: Recipe, isReused: boolean): Parts {
  const [work, merged] = [join(folder, "work"), join(folder, "merged")];
  const [below, above] = [join(folder, "lower"), join(folder, "upper")];
  const folders = [{ path: work }, { path: upper ?? above, like: path }];
  if (recipe.mounter === "bubblewrap") {
    const args = ["--overlay-src", lower, ...upper ? ["--overlay", upper, work] : ["--tmp-overlay"], path];
    return { args, mounted: [], folders: upper ? folders : [], links: [] };
  }
  // `volatile` saves a sync of the whole disk at the end, but an overlay that had it cannot be mounted again.
  const options = `lowerdir=${below},upperdir=${above},workdir=${work},userxattr${isReused ? "" : ",volatile"}`;
  return {
    args: ["--bind", merged, path],
    mounted: [tableRow("overlay", merged, "overlay", options)],
    folders: [...folders, { path: merged }],
    // Links keep the commas and colons of the user's paths out of the options.
    links: [{ path: below, source: lower }, ...upper ? [{ path: above, source: upper }] : []],
  };
}

function mountArgs(mount: Exclude<Mount, Overlay>): string[] {
  const { path } = mount;
  switch (mount.type) {
    case "read":
      return ["--ro-bind-try", path, path];
    case "write":
    case "pin":
      return ["--bind", path, path];
    case "device":
      return ["--dev-bind-try", path, path];
    case "blank":
    case "hidden folder":
      return ["--tmpfs", path];
    case "mute":
      return ["--ro-bind", "/dev/null", path];
    case "link":
      return ["--symlink", mount.source, path];
    case "view":
    case "hidden file":
      return ["--ro-bind", mount.source, path];
  }
}

function baseArgs(confinement: Confinement, { recipe, uid }: Builder): string[] {
  if (confinement.kind === "trial") return ["--dev-bind", "/", "/"];
  const isApart = confinement.kind === "discard";
  return [
    ..."--ro-bind / / --dev /dev".split(" "),
    ...isApart && recipe.keepsProc ? [] : ["--proc", "/proc"],
    ...isApart ? "--tmpfs /run --unshare-pid --unshare-ipc --die-with-parent".split(" ") : [],
    ...isApart && !confinement.network ? ["--unshare-net"] : [],
    ...uid === 0
      ? ["--cap-drop", "ALL", ...CAPABILITIES[confinement.kind].flatMap((name) => ["--cap-add", `CAP_${name}`])]
      : [],
  ];
}

/** The words that start a command in a namespace in which it may mount. Root needs no user namespace for that. */
function mountingWords({ recipe, program, uid }: Builder, { kind }: Confinement): string[] {
  if (recipe.mounter === "unshare") return ["unshare", uid === 0 ? "-m" : "-Urm"];
  return [
    program,
    ..."--dev-bind / /".split(" "),
    ...uid === 0 ? [] : "--unshare-user --uid 0 --gid 0 --cap-add ALL".split(" "),
    ...kind === "discard" ? ["--die-with-parent"] : [],
    "--",
  ];
}

/** The words that go before a command, and what they rely on. */
export function bubblewrap({ confinement, mounts, env }: Layout, builder: Builder): Scaffold & { prefix: string[] } {
  const { recipe, program, uid, gid, folder } = builder;
  const parts = mounts.map((mount, i): Parts =>
    mount.type === "overlay"
      ? overlayParts(mount, join(folder, String(i)), recipe, confinement.kind === "trial")
      : { args: mountArgs(mount), mounted: [], folders: [], links: [] }
  );
  const text = parts.flatMap((part) => part.mounted).join("");
  const table = text ? { path: join(folder, "fstab"), text } : undefined;
  const prefix = [
    ...table ? [...mountingWords(builder, confinement), "/bin/sh", "-c", MOUNT_SCRIPT, "sh", table.path] : [],
    program,
    // The namespace for mounting has made the user root.
    ...table && uid !== 0 ? `--unshare-user --uid ${uid} --gid ${gid} --cap-drop ALL`.split(" ") : [],
    ...baseArgs(confinement, builder),
    ...parts.flatMap((part) => part.args),
    // Only now, as a mount inside one needs its place made. A write that seemed to work there would be lost in silence.
    ...mounts.flatMap(({ type, path }) => type === "hidden folder" ? ["--remount-ro", path] : []),
    ...Object.entries(env).flatMap((pair) => ["--setenv", ...pair]),
    "--",
  ];
  return { prefix, table, folders: parts.flatMap((part) => part.folders), links: parts.flatMap((part) => part.links) };
}
