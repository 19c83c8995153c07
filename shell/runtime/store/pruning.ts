/** Keeps the stores of all projects within their age and size. */
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { DAY, isPruneDue, type ProjectStore, toPrune } from "../../../core/snapshots/pruning.ts";
import { join } from "../../../core/util/path.ts";
import { attempt } from "../disk.ts";
import { namesIn, statOf, walk } from "./disk.ts";
import { repayLoans } from "./objects.ts";
import { Vault } from "./vault.ts";

/** Another process may have written objects for a snapshot that it has not recorded yet. */
const GRACE = "1.hour.ago";

export async function sizeOf(folder: string): Promise<number> {
  let bytes = 0;
  await walk(folder, (_, stats) => bytes += stats.blocks * 512);
  return bytes;
}

export async function prune(folder: string, current: string, now: number): Promise<void> {
  const names = attempt(() => namesIn(folder))?.filter((name) => /-[0-9a-f]{16}$/.test(name));
  const stamp = join(folder, "pruned");
  if (!names || !isPruneDue(attempt(() => Number(JSON.parse(readFileSync(stamp, "utf8")))), now)) return;
  writeFileSync(stamp, String(now));

  const timeOf = (path: string): number => statOf(path)?.mtimeMs ?? now;
  const stores: ProjectStore[] = [];
  for (const name of names) {
    const vault = new Vault(join(folder, name));
    const snapshots = vault.namesIn("records").map((id) => ({ id, usedAt: timeOf(vault.path("records", id)) }));
    stores.push({ name, bytes: await sizeOf(vault.folder), snapshots });
  }
  const dropped = toPrune(stores, current, now);

  for (const { name, bytes } of stores) {
    const vault = new Vault(join(folder, name));
    const ids = dropped.filter((each) => each.name === name).map(({ id }) => id);
    for (const id of ids) vault.drop(id);
    // What killed processes left.
    const isOld = (path: string): boolean => now - timeOf(path) > DAY;
    const litter = ["scratch", "refs/kept", "loans"].flatMap((part) =>
      vault.namesIn(part).filter((id) => isOld(vault.path(part, id)) && !vault.find(id)).map((id) => `${part}/${id}`)
    );
    for (const path of litter) vault.remove(path);

    if (vault.namesIn("records").length > 0) {
      await collect(vault, ids.length > 0 && bytes < vault.room()).catch(() => {});
    } else if (name !== current && vault.namesIn("scratch").length === 0 && (ids.length > 0 || isOld(vault.folder))) {
      rmSync(vault.folder, { recursive: true, force: true });
    }
  }
}

/** Not `git gc`, which takes locks and packs refs. */
async function collect(vault: Vault, repack: boolean): Promise<void> {
  await repayLoans(vault);
  const git = vault.git();
  if (repack) await git(["repack", "-q", "-d", "-l", "-A", "--window=0", `--unpack-unreachable=${GRACE}`]);
  await git(["prune", `--expire=${GRACE}`]);
}
