/** How a child process tells the loop above it what it has used: by a line in a file that a variable names. */
import { Buffer } from "node:buffer";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { NUMBER, object, parseJson, readAs } from "../../core/util/schema.ts";
import { attempt } from "./disk.ts";

const VARIABLE = "PI_GEARBOX_USAGE";
const USED = object({ tokens: NUMBER, cost: NUMBER });

type Used = { tokens: number; cost: number };

export class ChildUsage {
  /** How many lines children have written. */
  lines = 0;
  /** The file of a loop in a process above this one. */
  private readonly above = process.env[VARIABLE];
  private own: string | undefined;
  private seen = 0;

  /** Children that start while this is on report here. */
  follow(on: boolean): void {
    if (on === (this.own !== undefined)) return;
    if (this.own) rmSync(dirname(this.own), { recursive: true, force: true });
    [this.own, this.seen] = [on ? attempt(() => join(mkdtempSync(join(tmpdir(), "gearbox-")), "usage")) : undefined, 0];
    const file = this.own ?? this.above;
    if (file === undefined) delete process.env[VARIABLE];
    else process.env[VARIABLE] = file;
  }

  report({ tokens, cost }: Used): void {
    if (this.above) attempt(() => appendFileSync(this.above!, `${JSON.stringify({ tokens, cost })}\n`));
  }

  /** What has been reported since the last call, if anything. */
  read(): Used | undefined {
    if (!this.own || (statSync(this.own, { throwIfNoEntry: false })?.size ?? 0) <= this.seen) return undefined;
    const whole = readFileSync(this.own).subarray(this.seen).toString().replace(/[^\n]+$/, "");
    this.seen += Buffer.byteLength(whole);
    const total = { tokens: 0, cost: 0 };
    for (const line of whole.split("\n")) {
      const used = readAs(USED, parseJson(line));
      if (typeof used === "string") continue;
      this.lines++;
      // A child can only add to the count.
      total.tokens += Math.max(0, used.tokens);
      total.cost += Math.max(0, used.cost);
    }
    return total;
  }
}
