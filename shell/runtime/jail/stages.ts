/** The jails' own files: one folder for each host, which goes when the host does. */
import { type ChildProcess, spawn } from "node:child_process";
import * as fs from "node:fs";
import type { Socket } from "node:net";
import { dirname, join } from "node:path";
import process from "node:process";
import { fateOf } from "../../../core/guard/jail_caches.ts";
import type { Stage } from "../../../core/guard/jail_layout.ts";
import type { Scaffold } from "../../../core/guard/jail_linux.ts";
import { isStale, stagesPrefix } from "../../../core/guard/jail_recipes.ts";
import { attempt, DISK } from "../disk.ts";

const NAMESPACE = attempt(() => fs.readlinkSync("/proc/self/ns/pid").replace(/\D/g, "")) ?? "";

/** Its input closes when the host ends, however that comes about. A handler of signals would change how the host ends. */
const UNDERTAKER = 'read -r _; chmod -R u+rwx "$1"; rm -rf "$1"';

/** The kernel leaves folders with no permissions in an overlay's stage, and a command may leave others. */
export function remove(path: string): void {
  const stats = attempt(() => fs.lstatSync(path, { throwIfNoEntry: false }));
  if (!stats) return;
  if (!stats.isDirectory()) return attempt(() => fs.unlinkSync(path));
  if (~stats.mode & 0o700) attempt(() => fs.chmodSync(path, 0o700));
  for (const name of DISK.list(path)) remove(join(path, name));
  attempt(() => fs.rmSync(path, { recursive: true, force: true }));
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as { code?: string }).code !== "ESRCH";
  }
}

/** Clears what is left in `place` by hosts that were killed together with their undertakers. */
export function sweep(place: string): void {
  for (const name of DISK.list(place)) {
    const path = join(place, name);
    attempt(() => {
      const idle = (): number => Date.now() - fs.lstatSync(path).mtimeMs;
      if (isStale(name, { namespace: NAMESPACE, isAlive, idle }) && fs.lstatSync(path).uid === process.getuid?.()) {
        remove(path);
      }
    });
  }
}

export function erect({ folders, links, table }: Scaffold): void {
  for (const { path, like } of folders) {
    fs.mkdirSync(path, { recursive: true });
    if (like) fs.chmodSync(path, fs.statSync(like).mode & 0o7777);
  }
  for (const { path, source } of links) fs.symlinkSync(source, path);
  if (table) fs.writeFileSync(table.path, table.text);
}

/** The stage of one jail. */
export interface Lease extends Stage {
  /** A folder that no other jail uses. It is not made until something is put there. */
  readonly own: string;
  /** Clears the jail's own files, and of its changes to home, all but those in `caches`. */
  release(caches: readonly string[]): void;
}

export class Stages {
  private made: { readonly folder: string; readonly undertaker: ChildProcess } | undefined;
  private leases = 0;
  /** Two overlays cannot share a folder of changes, so jails that are open at once each have their own warm caches. */
  private readonly busy = new Set<number>();

  constructor(private readonly place: string, private readonly home: string) {}

  lease(isWarm: boolean): Lease {
    const folder = this.folder();
    const own = join(folder, `jail-${this.leases++}`);
    let slot = 0;
    while (this.busy.has(slot)) slot++;
    if (isWarm) this.busy.add(slot);
    const warm = join(folder, `warm-${slot}`);
    return {
      ...lasting(folder),
      own,
      changes: join(own, "changes"),
      warm,
      release: (caches) => {
        remove(own);
        if (!isWarm) return;
        prune(warm, "/", caches);
        this.busy.delete(slot);
      },
    };
  }

  dispose(): void {
    if (!this.made) return;
    remove(this.made.folder);
    this.made.undertaker.stdin?.end();
    this.made = undefined;
  }

  /** Made anew if something has cleaned the temp directory. */
  private folder(): string {
    if (this.made && Object.values(lasting(this.made.folder)).every((path) => fs.existsSync(path))) {
      return this.made.folder;
    }
    this.dispose();
    const folder = fs.mkdtempSync(join(this.place, stagesPrefix({ pid: process.pid, namespace: NAMESPACE })));
    const undertaker = spawn("/bin/sh", ["-c", UNDERTAKER, "sh", folder], {
      cwd: "/",
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
    }).on("error", () => {});
    undertaker.unref();
    (undertaker.stdin as Socket | null)?.on("error", () => {}).unref?.();
    this.made = { folder, undertaker };

    const { empty, temp, home } = lasting(folder);
    fs.writeFileSync(empty, "", { mode: 0o600 });
    for (const path of [temp, dirname(home)]) fs.mkdirSync(path);
    fs.symlinkSync(DISK.isDirectory(this.home) ? this.home : temp, home);
    return folder;
  }
}

function lasting(folder: string): Omit<Stage, "changes" | "warm"> {
  return { folder, empty: join(folder, "empty"), temp: join(folder, "temp"), home: join(folder, "views/home") };
}

function prune(warm: string, folder: string, caches: readonly string[]): void {
  attempt(() => fs.chmodSync(join(warm, folder), fs.statSync(join(warm, folder)).mode | 0o700));
  for (const entry of attempt(() => fs.readdirSync(join(warm, folder), { withFileTypes: true })) ?? []) {
    const path = join(folder, entry.name);
    const fate = fateOf(path, entry.isDirectory(), caches);
    if (fate === "enter") prune(warm, path, caches);
    if (fate === "drop") remove(join(warm, path));
  }
}
