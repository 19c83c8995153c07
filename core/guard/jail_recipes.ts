/** The ways to build a jail on a machine, and what to say when none works. */
import { isWithin } from "../util/path.ts";
import { shellQuote } from "../util/text.ts";
import type { Site } from "./rules.ts";

/** One way to build a jail. */
export interface Recipe {
  /** The folder that takes the jails' own files. */
  readonly stageIn: string;
  /**
   * What mounts the overlays, if there are any. Bubblewrap can from 0.11. Before that `mount` does, in a namespace made
   * by `unshare`, or by a second bubblewrap where AppArmor lets only that program make one.
   */
  readonly mounter?: "bubblewrap" | "unshare" | "outer bubblewrap";
  readonly overlaysHome?: boolean;
  /** A container masks parts of `/proc`, and the kernel then refuses to mount a new one. */
  readonly keepsProc?: boolean;
}

export function hasMounts(folder: string, mounts: readonly string[]): boolean {
  return mounts.some((mount) => mount !== folder && isWithin(mount, folder));
}

/** The places for the jails' own files, best first. None is in the project, where they would be litter. */
export function stagePlaces({ tempDirs, project }: Site): string[] {
  const places = new Set([...tempDirs, "/dev/shm", "/tmp"]);
  return [...places].filter((place) => !project.some((folder) => folder !== "/" && isWithin(place, folder)));
}

/** The recipes with no overlay. If none of them holds, no other can. */
export function plainRecipes(stageIn: string, onMac: boolean): Recipe[] {
  return onMac ? [{ stageIn }] : [{ stageIn }, { stageIn, keepsProc: true }];
}

/** The recipes that improve on `plain`, best first. An overlay cannot be staged on another one, and hides mounts under it. */
export function overlayRecipes(
  site: Site,
  plain: Recipe,
  machine: { readonly places: readonly string[]; readonly mounts: readonly string[]; readonly help: string },
): Recipe[] {
  if (hasMounts(site.project[0], machine.mounts)) return [];
  const mounters: Recipe["mounter"][] = machine.help.includes("--overlay")
    ? ["bubblewrap"]
    : ["unshare", "outer bubblewrap"];
  return [true, false].flatMap((overlaysHome) =>
    mounters.flatMap((mounter) => machine.places.map((stageIn) => ({ ...plain, stageIn, mounter, overlaysHome })))
  );
}

export function whyMissing(onMac: boolean): string {
  return onMac
    ? "sandbox-exec is not on the PATH."
    : "bwrap is not on the PATH. Install bubblewrap (apt install bubblewrap, dnf install bubblewrap) and start again.";
}

/** `program` is a real path, as AppArmor knows a program by that. `restricted`: AppArmor denies user namespaces. */
export function whyFailed(program: string, fault: string, machine: { onMac: boolean; restricted: boolean }): string {
  const failed = `${program} failed its probe (${fault}).`;
  if (machine.onMac) return failed;
  if (!machine.restricted) {
    return `${failed} Bubblewrap needs unprivileged user namespaces, which a container may forbid.`;
  }
  const profile = `abi <abi/4.0>, profile bwrap "${program}" flags=(unconfined) { userns, }`;
  const file = "/etc/apparmor.d/bwrap";
  return `${failed} AppArmor denies it user namespaces, as on Ubuntu 24.04. To allow them, run this and start again: ` +
    `echo ${shellQuote(profile)} | sudo tee ${file} && sudo apparmor_parser -r ${file}`;
}

/** A process, with its pid namespace: containers may share a temp directory, and cannot see each other's processes. */
export interface Owner {
  readonly pid: number;
  readonly namespace: string;
}

const WEEK = 7 * 24 * 3600_000;

/** How the name of a process's folder of stages begins. */
export function stagesPrefix({ pid, namespace }: Owner): string {
  return `pi-gearbox-jail-${namespace}-${pid}-`;
}

/** Whether `name` is a folder of stages that its process has left behind. `idle` is in milliseconds. */
export function isStale(
  name: string,
  machine: { namespace: string; isAlive(pid: number): boolean; idle(): number },
): boolean {
  const [, namespace, pid] = /^pi-gearbox-jail-(\d*)-(\d+)-\w{6}$/.exec(name) ?? [];
  if (pid === undefined) return false;
  return namespace === machine.namespace ? !machine.isAlive(Number(pid)) : machine.idle() > WEEK;
}
