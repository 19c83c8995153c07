/** Moves snapshots of format 1, which were trees under refs in the project's repository, into the store. */
import { dirname, join } from "../../../core/util/path.ts";
import { attempt } from "../disk.ts";
import { namesIn } from "./disk.ts";
import { line } from "./git.ts";
import { copyObjects } from "./objects.ts";
import type { Checkout } from "./project.ts";
import { Vault } from "./vault.ts";

function keep(vault: Vault, tree: string): void {
  vault.keep(tree, { tree, modes: null, folderModes: [], gaps: [], absent: [], formatOne: true });
}

/** A repository's worktrees and folders shared their refs, so the store of another one may have adopted a tree first. */
export async function adoptFromOthers(vault: Vault, tree: string): Promise<void> {
  const stores = dirname(vault.folder);
  const others = (attempt(() => namesIn(stores)) ?? []).map((name) => new Vault(join(stores, name)));
  const holder = others.find((other) => other.find(tree)?.formatOne);
  if (!holder) return;
  vault.create();
  await copyObjects(vault, [tree], [holder.path("objects")]);
  keep(vault, tree);
}

export async function adopt(vault: Vault, checkout: Checkout): Promise<void> {
  const { objects } = checkout;
  const git = checkout.git();
  const listing = await line(
    git(["for-each-ref", "--format=%(objecttype) %(objectname) %(refname)", "refs/pi-gearbox/"]),
  );
  const refs = [...listing.matchAll(/^tree (\w+) (.+)$/gm)].map(([, tree, ref]) => ({ tree: tree!, ref: ref! }));
  if (refs.length === 0 || !objects) return;
  vault.create();

  const copied = (trees: readonly string[]): Promise<boolean> =>
    copyObjects(vault, trees, [objects]).then(() => true, () => false);
  const all = await copied(refs.map(({ tree }) => tree));
  const deletions = [];
  for (const { tree, ref } of refs) {
    // One damaged snapshot must not hold back the others.
    if (!all && !await copied([tree])) continue;
    keep(vault, tree);
    deletions.push(`delete ${ref} ${tree}\n`);
  }
  // Another process may hold the lock. The refs then go the next time.
  await git(["update-ref", "--stdin"], { input: deletions.join(""), tolerated: [128] });
}
