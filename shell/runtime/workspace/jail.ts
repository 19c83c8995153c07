/** Finds a jail that holds on this machine, and puts commands into it. */
import { randomUUID } from "node:crypto";
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
} from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import process from "node:process";
import { bubblewrapArgs, sandboxProfile } from "../../../core/guard/jail.ts";
import { cacheCandidates, layoutOf, type Recipe, recipesFor } from "../../../core/guard/jail_layout.ts";
import type { Jail, Site } from "../../../core/guard/rules.ts";
import { shortPath } from "../../../core/util/path.ts";
import { shellQuote } from "../../../core/util/text.ts";
import { attempt, DISK, realPath } from "../disk.ts";
import { ignored } from "./git.ts";
import { execute } from "./process.ts";

/** A recipe, with the program that follows it. */
export type Way = Recipe & { readonly program: string };

export interface Probed {
  readonly jail: Jail;
  readonly way?: Way;
}

/** A jail that is set up for one command. */
export interface OpenJail {
  /** The words that go before a command. */
  readonly prefix: readonly string[];
  /** Clears up, and names the project's files that were changed inside and that git does not ignore. */
  close(): Promise<string[]>;
}

const HOW_TO_GET = "Install bubblewrap (apt install bubblewrap, dnf install bubblewrap) and start again.";

export async function probe(site: Site): Promise<Probed> {
  const onMac = process.platform === "darwin";
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  const program = folders.map((folder) => join(folder, onMac ? "sandbox-exec" : "bwrap")).find((path) =>
    attempt(() => (accessSync(path, constants.X_OK), true))
  );
  if (!program) {
    return {
      jail: {
        kind: "none",
        why: onMac ? "sandbox-exec is not on the PATH." : `bwrap is not on the PATH. ${HOW_TO_GET}`,
      },
    };
  }

  let fault = "";
  for (const recipe of recipesFor(site, mountPoints(), !onMac)) {
    const way = { ...recipe, program };
    fault = await tryWay(site, way).catch((error) => error.message);
    if (fault === "") {
      return {
        jail: { kind: "stageIn" in recipe ? "overlay" : "read-only", program: onMac ? "sandbox-exec" : "bubblewrap" },
        way,
      };
    }
  }
  const advice = onMac
    ? ""
    : " Bubblewrap needs unprivileged user namespaces, which AppArmor or a container may forbid.";
  return { jail: { kind: "none", why: `${program} failed its probe (${fault}).${advice}` } };
}

/** Says what is wrong with a way, if anything: a command must run in it, and its writes must not land. */
async function tryWay(site: Site, way: Way): Promise<string> {
  const name = `.pi-gearbox-probe-${randomUUID()}`;
  const canaries = [site.project[0], ...site.tempDirs.includes(site.home) ? [] : [site.home]].map((folder) =>
    join(folder, name)
  );
  const jail = await openJail(site, way, false);
  try {
    const [program, ...args] = [
      ...jail.prefix,
      "/bin/sh",
      "-c",
      'for f; do (echo > "$f") 2>/dev/null; done; echo ran',
      "sh",
      ...canaries,
    ];
    const { stdout, stderr } = await execute(program!, args, { cwd: site.cwd, timeout: 10_000 });
    if (canaries.some((path) => existsSync(path))) return "a write inside it landed";
    return stdout.toString() === "ran\n" ? "" : stderr.split("\n")[0] || "it ran nothing";
  } finally {
    for (const path of canaries) attempt(() => rmSync(path));
    await jail.close();
  }
}

/** The functions and aliases that a host's prefix to each command may have defined in the outer shell. */
const DEFINITIONS = "{ shopt -q expand_aliases && shopt -p expand_aliases && alias -p; declare -f; } 2>/dev/null";

export function jailed(command: string, { prefix }: OpenJail): string {
  // This way of quoting at most doubles the text, which has to fit in one argument.
  const text = `$'${command.replace(/['\\]/g, "\\$&")}'`;
  return `gearbox=$(${DEFINITIONS}; :); ${
    prefix.map(shellQuote).join(" ")
  } "\${BASH:-bash}" -c "\${gearbox:+$gearbox\n}"${text} "$0"`;
}

export async function openJail(site: Site, way: Way, network: boolean): Promise<OpenJail> {
  const { program, stageIn } = way;
  const ignoredCaches = stageIn ? [] : await projectCaches(site);
  const stage = stageIn && mkdtempSync(join(stageIn, "pi-gearbox-jail-"));
  if (stage) { for (const name of ["upper", "work"]) mkdirSync(join(stage, name)); }
  const layout = layoutOf(site, way, { network, stage }, {
    disk: DISK,
    exists: existsSync,
    mounts: stageIn ? mountPoints() : [],
    sockets: boundSockets(),
    programFolders: (process.env.PATH ?? "").split(delimiter),
    ignoredCaches,
    asRoot: process.getuid?.() === 0,
  });
  return {
    prefix: process.platform === "darwin"
      ? [program, "-p", sandboxProfile(layout)]
      : [program, ...bubblewrapArgs(layout), "--"],
    close: () => stage ? discard(site, stage) : Promise.resolve([]),
  };
}

function mountPoints(): string[] {
  const rows = attempt(() => readFileSync("/proc/self/mountinfo", "utf8"))?.split("\n") ?? [];
  return rows.map((row) =>
    row.split(" ")[4]?.replace(/\\(\d{3})/g, (_, octal) => String.fromCharCode(parseInt(octal, 8))) ?? ""
  );
}

/** The socket files that some process listens on. One bound by a relative name is sought in every working directory. */
function boundSockets(): string[] {
  const names = new Set(
    attempt(() => readFileSync("/proc/net/unix", "utf8"))?.match(/(?<=^[\da-f]+:(?: +\w+){6} )[^@\n].*/gm),
  );
  const paths = [...names].flatMap((name) =>
    isAbsolute(name) ? [name] : DISK.list("/proc").map((pid) => `/proc/${pid}/cwd/${name}`)
  );
  return [
    ...new Set(
      paths.filter((path) => attempt(() => lstatSync(path, { throwIfNoEntry: false })?.isSocket())).map((path) =>
        realPath(path)
      ),
    ),
  ];
}

async function projectCaches(site: Site): Promise<string[]> {
  const [root] = site.project;
  const real = cacheCandidates(site, DISK);
  return [...await ignored(site, real.map((path) => shortPath(path, root)))].map((path) => join(root, path));
}

async function discard(site: Site, stage: string): Promise<string[]> {
  const [root] = site.project;
  const upper = join(stage, "upper");
  const written: string[] = [];
  const folders = [""];
  for (const folder of folders) {
    for (const entry of attempt(() => readdirSync(join(upper, folder), { withFileTypes: true })) ?? []) {
      (entry.isDirectory() ? folders : written).push(join(folder, entry.name));
    }
  }
  const inGitDir = (path: string): boolean => path.startsWith(".git/");
  const skipped = await ignored(site, written.filter((path) => !inGitDir(path)), "rules only");
  // Opening a file for writing copies it up, whether or not it is then changed.
  const isSame = (path: string): boolean | undefined => {
    const [a, b] = [join(upper, path), join(root, path)];
    const [first, second] = [lstatSync(a), lstatSync(b)];
    return first.isFile() && first.mode === second.mode && first.size === second.size &&
      readFileSync(a).equals(readFileSync(b));
  };
  const changed = written.filter((path) => !skipped.has(path) && path !== ".git/index" && !attempt(() => isSame(path)));
  // The kernel leaves its own folder, and a command may leave others, with no permissions.
  for (const folder of ["../work/work", ...folders]) attempt(() => chmodSync(join(upper, folder), 0o700));
  attempt(() => rmSync(stage, { recursive: true, force: true }));
  return [...new Set(changed.map((path) => inGitDir(path) ? ".git" : shortPath(join(root, path), site.cwd)))].sort();
}
