/** The store under Node, as it is bundled. `SEED` and `RUNS` vary the property. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";

const CAN_MOUNT = spawnSync("env", ["bwrap", "--dev-bind", "/", "/", "true"]).status === 0;
const TITLES = {
  property: "a rewind and its undo are exact, also after kill -9",
  interrupted: "a process that is killed during a snapshot blocks nothing",
  full: "a snapshot does not fill the disk",
  names: "a name that is not UTF-8 goes through every method",
  unreadable: "another user's checkout is read, and what cannot be read is left out and never touched",
};

for (const [name, title] of Object.entries(TITLES)) {
  Deno.test(title, { ignore: name === "full" && !CAN_MOUNT }, () => {
    const folder = mkdtempSync(join(tmpdir(), "store-node-"));
    const run = (program, ...args) => {
      const { status, stderr } = spawnSync(program, args, {
        env: { ...process.env, TMPDIR: folder },
        encoding: "utf8",
      });
      assert.equal(status, 0, stderr);
    };
    try {
      chmodSync(folder, 0o777);
      const [esbuild, bundle] = [
        join(import.meta.dirname, "../../node_modules/.bin/esbuild"),
        join(folder, "cases.mjs"),
      ];
      const source = join(import.meta.dirname, "in_node.ts");
      run(esbuild, source, "--bundle", "--platform=node", "--format=esm", `--outfile=${bundle}`);
      const smallDisk = ["bwrap", "--dev-bind", "/", "/", "--size", "20000000", "--tmpfs", join(folder, "small")];
      run("env", ...name === "full" ? smallDisk : [], "node", bundle, name);
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  });
}
