/**
 * What must outlast a restart, in the user's own files. For each source of config there may be:
 *
 * - `<name>.<pid>.json`: the files in force in a process whose agent is running. It stays if that process is killed.
 * - `<name>.held.json`: the files in force, while those on disk differ and the user has not agreed.
 * - `<name>.accepted.json`: the project's files as the user accepted them.
 */
import { createHash } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import type { Source } from "../../core/modes/mode.ts";
import { readRecord, writeRecord } from "../../core/modes/record.ts";
import { attempt, listFolder, messageOf, writePrivately } from "./disk.ts";

/** A process of another user counts as ended, as it cannot be the one that wrote here. */
function isAlive(pid: number): boolean {
  return attempt(() => process.kill(pid, 0)) === true;
}

function nameOf(folder: string): string {
  return createHash("sha256").update(folder).digest("hex").slice(0, 32);
}

export class ConfigRecords {
  constructor(private readonly folder: string) {}

  /** The files that hold in place of those on disk, if there are any. */
  held(folder: string): Source | undefined {
    try {
      const marks = this.marks(folder);
      // A mark is removed only after the hold is written, so the hold is read last, even if it was not listed.
      const read = [...marks, ...marks.length > 0 ? ["held"] : []].map((mark) => this.read(folder, mark));
      return read.findLast((source) => source !== undefined);
    } catch (error) {
      return { folder, files: [], lost: `${this.folder} (${messageOf(error)})` };
    }
  }

  accepted(folder: string): Source | undefined {
    return attempt(() => this.read(folder, "accepted"));
  }

  accept(source: Source): void {
    this.write(source, "accepted");
  }

  /** From now on, a change may be the agent's. */
  watch(source: Source): void {
    this.write(source, String(process.pid));
  }

  hold(source: Source): void {
    this.write(source, "held");
    rmSync(this.pathOf(source.folder, String(process.pid)), { force: true });
  }

  /** The files on disk are those in force. Another process's agent may still be running, so its mark stays. */
  release(source: Source): void {
    for (const mark of this.marks(source.folder)) {
      const isOthers = mark !== "held" && Number(mark) !== process.pid && isAlive(Number(mark));
      if (isOthers) this.write(source, mark);
      else rmSync(this.pathOf(source.folder, mark), { force: true });
    }
  }

  private marks(folder: string): string[] {
    return listFolder(this.folder).flatMap((file) => {
      const [, name, mark] = /^(\w+)\.(held|\d+)\.json$/.exec(file) ?? [];
      return name && name === nameOf(folder) ? [mark!] : [];
    });
  }

  private pathOf(folder: string, mark: string): string {
    return join(this.folder, `${nameOf(folder)}.${mark}.json`);
  }

  private read(folder: string, mark: string): Source | undefined {
    const path = this.pathOf(folder, mark);
    try {
      return readRecord(readFileSync(path, "utf8"), folder, path);
    } catch (error) {
      if ((error as { code?: string }).code === "ENOENT") return undefined;
      throw error;
    }
  }

  private write(source: Source, mark: string): void {
    writePrivately(this.pathOf(source.folder, mark), writeRecord(source));
  }
}
