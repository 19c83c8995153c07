/** Makes a snapshot out of several. */
import type { Entry, Snapshot } from "../../../core/snapshots/snapshot.ts";
import { addEntries, entriesOf, writeTree } from "./objects.ts";
import { forget } from "./survey.ts";
import type { Vault } from "./vault.ts";

/** `base`, with some paths as other snapshots have them. */
export function blend(
  vault: Vault,
  base: Snapshot,
  parts: readonly (readonly [from: Snapshot, paths: readonly string[]])[],
): Promise<Snapshot> {
  return vault.withScratch(async (scratch) => {
    const [entries, modes, absent] = [new Map<string, Entry>(), new Map(base.modes), [] as string[]];
    for (const [from, paths] of parts) {
      const [held, unusual] = [await entriesOf(vault.git(), from.tree), new Map(from.modes)];
      for (const path of paths) {
        if (held.has(path)) entries.set(path, held.get(path)!);
        else absent.push(path);
        if (unusual.has(path)) modes.set(path, unusual.get(path)!);
        else modes.delete(path);
      }
    }
    const git = vault.gitAt(scratch, `${scratch}/index`);
    await git(["read-tree", base.tree]);
    await forget(git, absent);
    await addEntries(git, entries);
    return {
      tree: await writeTree(git),
      modes: base.modes && [...modes],
      folderModes: [...new Map([...parts.flatMap(([from]) => from.folderModes), ...base.folderModes])],
      gaps: base.gaps,
      absent: [...base.absent, ...absent],
    };
  });
}
