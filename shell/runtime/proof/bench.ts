/** Where a trial runs: in a throw-away overlay at the project's own path, or else in a copy. Never in the user's tree. */
import { mkdirSync, mkdtempSync, readlinkSync, statfsSync, symlinkSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import process from "node:process";
import type { Site } from "../../../core/guard/rules.ts";
import { type CheckRun, type Edits, mayCopy, movedPaths } from "../../../core/proof/trials.ts";
import { isWithin } from "../../../core/util/path.ts";
import { realPath } from "../disk.ts";
import { openJail } from "../jail/open.ts";
import type { Probed } from "../jail/probe.ts";
import { joinFields } from "../store/names.ts";
import type { SnapshotStore } from "../store/store.ts";
import { execute } from "../workspace/process.ts";
import type { TrialPlace } from "./check_process.ts";

type Opened = TrialPlace & { readonly top: string; close(): Promise<unknown> };

/** Files that come back get a time ahead of any cache, so that no build or bytecode of the final tree is taken for theirs. */
const APPLY = `cd -- "$1" && xargs -0 rm -rf -- .pi-gearbox-none < "$2/gone" &&
  (cd "$2/files" && find . -type f -exec touch -d "$3" {} + && find . ! -type d -print0 | tar -cf - --null -T -) | tar -xpf - &&
  { xargs -0 rmdir -p -- .pi-gearbox-none < "$2/emptied" 2>/dev/null; true; }`;

export class Bench {
  constructor(
    private readonly site: Site,
    private readonly store: SnapshotStore,
    private readonly probed: () => Promise<Probed>,
    /** Runs all the checks in a place. */
    private readonly runChecks: (place: TrialPlace) => Promise<CheckRun[]>,
    private readonly signal: AbortSignal,
  ) {}

  /** Where the checks run, from the project's root. */
  get folder(): string {
    return relative(this.store.top, this.site.cwd);
  }

  async inPlace(): Promise<boolean> {
    return (await this.probed()).trial === true;
  }

  /** Runs the checks on the present files with these edits. Rejects if that cannot be done. */
  async run(edits?: Edits & { readonly from: string }): Promise<CheckRun[]> {
    this.signal.throwIfAborted();
    const scratch = realPath(mkdtempSync(join(tmpdir(), "pi-gearbox-trial-")));
    try {
      const place = await this.inPlace() ? await this.overlay() : await this.copy(join(scratch, "project"));
      try {
        if (edits) await this.apply(edits, place, scratch);
        const runs = await this.runChecks(place);
        this.signal.throwIfAborted();
        return runs;
      } finally {
        await place.close();
      }
    } finally {
      await execute("sh", ["-c", 'rm -rf "$1" || { chmod -R u+rwx "$1"; rm -rf "$1"; }', "sh", scratch], { cwd: "/" });
    }
  }

  private async overlay(): Promise<Opened> {
    const { prefix, close } = await openJail(this.site, (await this.probed()).way!, { kind: "trial" });
    return { cwd: this.site.cwd, top: this.store.top, prefix, moved: (text) => text, close };
  }

  /** Everything is copied, ignored files too, as a build would write through a link. */
  private async copy(to: string): Promise<Opened> {
    const { top } = this.store;
    if (isWithin(to, top)) throw new Error("the temp directory lies in the project");
    const kilobytes = parseInt(await this.must(["du", "-sk", top]));
    const { bavail, bsize } = statfsSync(dirname(to));
    if (!mayCopy(kilobytes * 1024, bavail * bsize)) {
      throw new Error("the project is too large to copy, and this machine has no overlay");
    }
    await this.must(["cp", process.platform === "darwin" ? "-cRp" : "-a", top, to]);
    const moved = (text: string): string => movedPaths(text, top, to);
    for (const link of (await this.must(["find", to, "-type", "l", "-print0"])).split("\0").filter(Boolean)) {
      const target = readlinkSync(link);
      if (isWithin(target, top)) unlinkSync(link), symlinkSync(moved(target), link);
    }
    return { cwd: join(to, this.folder), top: to, prefix: [], moved, close: () => Promise.resolve() };
  }

  private async apply(
    { from, restore, write, remove }: Edits & { from: string },
    place: Opened,
    scratch: string,
  ): Promise<void> {
    const files = join(scratch, "files");
    mkdirSync(files);
    await this.store.extract(from, restore, files);
    for (const [path, text] of write) {
      mkdirSync(dirname(join(files, path)), { recursive: true });
      writeFileSync(join(files, path), text);
    }
    writeFileSync(join(scratch, "gone"), joinFields([...remove, ...restore, ...write.map(([path]) => path)]));
    writeFileSync(
      join(scratch, "emptied"),
      joinFields(remove.map((path) => dirname(path)).filter((folder) => folder !== ".")),
    );
    const ahead = new Date(Date.now() + 2000).toISOString().replace(/\.\d+/, "");
    await this.must([...place.prefix, "bash", "-o", "pipefail", "-c", APPLY, "bash", place.top, scratch, ahead]);
  }

  private async must([program, ...args]: readonly string[]): Promise<string> {
    const { code, stdout, stderr } = await execute(program!, args, { cwd: this.site.cwd, signal: this.signal });
    if (code !== 0) throw new Error(`its files could not be set up (${stderr.split("\n")[0]})`);
    return stdout.toString();
  }
}
