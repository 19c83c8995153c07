/** Reads what the test for weakened checks needs out of two snapshots. */
import { filesToRead, findWeakening, scriptsToRead } from "../../../core/proof/weakening.ts";
import { shortPath } from "../../../core/util/path.ts";
import type { SnapshotStore } from "../store/store.ts";

export async function assess(
  store: SnapshotStore,
  cwd: string,
  from: string,
  to: string,
  commands: readonly string[],
): Promise<string[]> {
  const texts = async (id: string, paths: readonly string[]): Promise<Map<string, string>> =>
    new Map([...await store.read(id, paths)].map(([path, bytes]) => [path, new TextDecoder().decode(bytes)]));
  const folder = shortPath(cwd, store.top);
  const changes = await store.changes(from, to);
  const paths = filesToRead(changes, folder);
  const [before, after] = await Promise.all([texts(from, paths), texts(to, paths)]);
  // A script may call further scripts.
  for (let size = -1; size < before.size;) {
    size = before.size;
    for (const [path, text] of await texts(from, scriptsToRead(commands, before, folder))) before.set(path, text);
  }
  return findWeakening(changes, commands, before, after);
}
