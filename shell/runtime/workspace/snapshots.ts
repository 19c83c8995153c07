/** Takes the session's snapshots one after another, and keeps the journal of its timeline. */
import { randomUUID } from "node:crypto";
import { appendFileSync, readFileSync, rmSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { type Holder, type Mark, type Point, readJournal, type TreeState } from "../../../core/rewind/timeline.ts";
import { MAX_AGE } from "../../../core/snapshots/pruning.ts";
import type { FileChange } from "../../../core/snapshots/snapshot.ts";
import { digest } from "../../../core/util/text.ts";
import { attempt, DISK, messageOf } from "../disk.ts";
import type { Driver } from "../driver.ts";
import { dataFolderOf } from "../setup.ts";
import { SnapshotStore } from "../store/store.ts";

export class Snapshots {
  /** Resolves when all that were asked for so far are taken. */
  taken: Promise<TreeState> = Promise.resolve({});
  private opened: { root: string; store: SnapshotStore } | undefined;
  private pruned: Promise<unknown> | undefined;
  private adopted: Promise<unknown> | undefined;
  /** One that has not begun yet serves everyone who asks for it meanwhile. */
  private next: Promise<TreeState> | undefined;
  private running = new AbortController();
  private holder: Holder = "user";
  /** The first mark reaches the journal only when its snapshot is taken. */
  private hasMarked = false;
  private readonly lineage: string;

  constructor(private readonly driver: Driver) {
    this.lineage = digest(driver.host.lineage ?? randomUUID());
  }

  get folder(): string {
    return join(dataFolderOf(this.driver.host), "snapshots");
  }

  /** The store is opened anew if `git init` has moved the project's root. */
  get store(): SnapshotStore {
    const { cwd, home, project: [root], logs = [] } = this.driver.setup;
    if (this.opened?.root !== root) {
      const excluded = [...logs, dataFolderOf(this.driver.host), "/dev/stdout", "/dev/stderr"];
      this.opened = { root, store: new SnapshotStore({ folder: this.folder, cwd, root, home, excluded }) };
    }
    return this.opened.store;
  }

  /** The store, once snapshots of format 1 have moved into it. */
  async ready(): Promise<SnapshotStore> {
    await (this.adopted ??= this.store.adoptOld().catch((error) => this.driver.fail(error)));
    return this.store;
  }

  /** Never rejects. */
  take(): Promise<TreeState> {
    return this.next ??= this.taken = this.taken.then(async (): Promise<TreeState> => {
      const { signal } = this.running = new AbortController();
      this.next = undefined;
      try {
        const { id, leftOut } = await (await this.ready()).take(signal);
        this.pruned ??= this.prune().catch((error) => this.driver.fail(error));
        return { snapshot: id, leftOut };
      } catch (error) {
        return { error: signal.aborted ? "it was stopped" : messageOf(error) };
      }
    });
  }

  /** Takes a snapshot and puts it on the timeline, with `next` as the holder from then on. */
  mark(point?: Point, next: Holder = this.holder): Promise<TreeState> {
    const [by, time] = [this.holder, Date.now()];
    this.holder = next;
    this.hasMarked = true;
    return this.take().then((tree) => {
      if (tree.snapshot) this.append({ snapshot: tree.snapshot, by, next, point, time });
      return tree;
    });
  }

  /** With an empty timeline there is no point to go back to, and so nothing to tell apart. */
  async handOver(to: Holder): Promise<void> {
    if (this.hasMarked || statSync(this.journal, { throwIfNoEntry: false })) await this.mark(undefined, to);
    else this.holder = to;
  }

  /** Ends the snapshot that is being taken. */
  cancel(): void {
    this.running.abort();
  }

  /** The line feed in front keeps a line that a crash tore from swallowing this one. */
  append(mark: Mark): void {
    const whole: Mark = { time: Date.now(), ...mark, uncopied: this.store.stamps(mark.snapshot) };
    appendFileSync(this.journal, `\n${JSON.stringify(whole)}`, { mode: 0o600 });
  }

  marks(): Mark[] {
    return readJournal(attempt(() => readFileSync(this.journal, "utf8")) ?? "");
  }

  /** What has changed since a snapshot, by path from the project's root. */
  async changesSince(from: string, now?: string): Promise<FileChange[]> {
    const { snapshot, error }: TreeState = now ? { snapshot: now } : await this.take();
    if (!snapshot) throw new Error(`No snapshot could be taken: ${error}`);
    const prefix = relative(this.driver.setup.project[0], this.store.top);
    return (await (await this.ready()).changes(from, snapshot)).map((change) => ({
      ...change,
      path: join(prefix, change.path),
    }));
  }

  /** Finishes the store's own work. */
  async close(): Promise<void> {
    await this.taken;
    await Promise.all([this.pruned, this.opened?.store.settled()]);
  }

  private async prune(): Promise<void> {
    const { store } = this;
    await store.prune(Date.now());
    for (
      const path of DISK.list(store.folder).filter((name) => name.endsWith(".jsonl")).map((name) =>
        join(store.folder, name)
      )
    ) {
      if (Date.now() - statSync(path).mtimeMs > MAX_AGE) rmSync(path);
    }
  }

  private get journal(): string {
    return join(this.store.folder, `timeline-${this.lineage}.jsonl`);
  }
}
