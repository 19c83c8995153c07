/** What one snapshot hands to the next, so that only changed files are read again. It can be lost at no cost but time. */
import { Buffer } from "node:buffer";
import { readFileSync, writeFileSync } from "node:fs";
import type { Modes } from "../../../core/snapshots/snapshot.ts";
import { attempt } from "../disk.ts";
import type { Vault } from "./vault.ts";

export interface Cache {
  /** The snapshot that the index stands for. While it is kept, so are the index's objects. */
  readonly id: string;
  readonly tree: string;
  readonly modes: Modes;
  readonly folders: readonly string[];
  /** The sizes of the untracked files that are held. */
  readonly untracked: readonly (readonly [path: string, size: number])[];
  /** Files that changed so lately that git, which compares whole seconds, could miss a further change. */
  readonly recent: readonly string[];
  /** Files that were held and are gone. */
  readonly absent: readonly string[];
  /** The excluded and unreadable places that the index is known to be clear of. */
  readonly closed: readonly string[];
}

const EMPTY: Cache = { id: "", tree: "", modes: [], folders: [], untracked: [], recent: [], absent: [], closed: [] };

/** Also writes git's index to the path `index`. Both are in one file, so that they always belong together. */
export function readCache(vault: Vault, index: string): Cache {
  const bytes = attempt(() => readFileSync(vault.path("cache")));
  const end = bytes?.indexOf("\n");
  const cache: Cache | undefined = bytes && attempt(() => JSON.parse(bytes.toString("utf8", 0, end)));
  if (!cache || !vault.find(cache.id)) return EMPTY;
  writeFileSync(index, bytes!.subarray(end! + 1));
  return cache;
}

export function writeCache(vault: Vault, cache: Cache, index: string): void {
  vault.write("cache", Buffer.concat([Buffer.from(`${JSON.stringify(cache)}\n`), readFileSync(index)]));
}
