/** The cases that need Node: Deno cannot reach a name that is not UTF-8. `node_test.ts` bundles and runs this. */
import fc from "fast-check";
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { dirname } from "node:path";
import process from "node:process";
import { foldersAbove } from "../../core/snapshots/coverage.ts";
import { decode, encode } from "../../shell/runtime/store/names.ts";
import { SnapshotStore } from "../../shell/runtime/store/store.ts";
import { brief, rewind, roundTrip, Site } from "./site.ts";

const NAMES = ["a", "b", "c.txt", "n.nb", "x.log", "é \n\t*\"'\\", "-\udcff\udcc3", ":(top)"];
const path = fc.array(fc.constantFrom(...NAMES, "a", "a", "b"), { minLength: 1, maxLength: 3 }).map((all) =>
  all.join("/")
);
const content = fc.oneof(
  fc.constantFrom("", "a\r\nb\n", "OUT $Id$\n"),
  fc.uint8Array().map((bytes) => Buffer.from(bytes)),
);
const mode = fc.constantFrom(0o644, 0o600, 0o755, 0o700, 0o444, 0o664, 0o2755);
const edit = fc.oneof(
  { weight: 4, arbitrary: fc.record({ path, content, mode }) },
  fc.record({ path, link: fc.constantFrom("a", "..", "../b", "nowhere\udcfe") }),
  fc.record({ existing: fc.nat(), mode }),
  fc.record({ existing: fc.nat() }),
);
const edits = fc.array(edit, { minLength: 3, maxLength: 10 });

function apply(site, edits) {
  const stats = (path) => fs.lstatSync(site.at(path), { throwIfNoEntry: false });
  const remove = (path) => {
    if (!stats(path)?.isDirectory()) return stats(path) && fs.unlinkSync(site.at(path));
    for (const name of fs.readdirSync(site.at(path), "buffer")) remove(`${path}/${decode(name)}`);
    fs.rmdirSync(site.at(path));
  };
  for (const { path, content, mode, link, existing } of edits) {
    if (path) {
      for (const folder of foldersAbove(path)) if (!stats(folder)?.isDirectory()) remove(folder);
      remove(path);
      fs.mkdirSync(site.at(dirname(path)), { recursive: true });
      link ? fs.symlinkSync(encode(link), site.at(path)) : site.write(path, content, mode);
      continue;
    }
    const paths = Object.keys(site.files()).filter((path) => !path.startsWith("."));
    const chosen = paths[existing % paths.length];
    if (chosen && !mode) remove(chosen);
    else if (chosen && stats(chosen).isFile()) fs.chmodSync(site.at(chosen), mode);
  }
  // Snapshots hold no empty folders.
  for (const path of Object.keys(site.files()).reverse()) {
    if (stats(path).isDirectory() && fs.readdirSync(site.at(path)).length === 0) remove(path);
  }
}

const CASES = {
  async property() {
    const reached = { killed: 0, litter: 0, swaps: 0, ignored: 0, odd: 0 };
    const play = async (first, second, committed, step, finish) => {
      const site = new Site({ ".gitattributes": "* text=auto ident\n*.nb filter=strip\n" });
      try {
        site.git("config", "filter.strip.clean", "sed s/OUT//");
        apply(site, first);
        if (committed) site.commit();
        const store = site.open();
        const [before, { id }] = [site.files(), await store.take()];
        site.write(".gitignore", "*.log\n");
        apply(site, second);
        const after = site.files();
        // An ignored file that is in nobody's way may stay.
        const stray = (path) => /x\.log/.test(path) && !(path in before);
        const assertRewound = () => {
          const now = site.files();
          const spared = Object.keys(now).filter((path) => stray(path) && now[path] === after[path]);
          for (const path of spared.flatMap((path) => [path, ...foldersAbove(path)])) {
            if (!(path in before)) delete now[path];
          }
          assert.deepEqual(now, before);
        };

        const { present, changes } = await rewind(store, id);
        assertRewound();
        await rewind(store, present);
        assert.deepEqual(site.files(), after);

        const plan = await store.planRestore(id);
        const input = JSON.stringify({ options: site.options(), id, plan, step: step % (3 * plan.changes.length) });
        const { signal, status } = spawnSync(process.execPath, [process.argv[1], "killed"], { input });
        assert(signal === "SIGKILL" || status === 0);
        reached.killed += signal === "SIGKILL";
        reached.litter += Object.keys(site.files()).some((path) => path.includes(".gearbox"));
        reached.swaps += Object.keys(before).some((path) =>
          after[path] && (before[path] === "folder") !== (after[path] === "folder")
        );
        reached.ignored += changes.some(({ path }) => path.includes("x.log"));
        reached.odd += changes.some(({ path }) => path.includes("\udcff"));
        if (finish) await rewind(site.open(), id).then(assertRewound);
        await rewind(site.open(), plan.present);
        assert.deepEqual(site.files(), after);
      } finally {
        await site.close();
      }
    };
    await fc.assert(fc.asyncProperty(edits, edits, fc.boolean(), fc.nat(999), fc.boolean(), play), {
      seed: Number(process.env.SEED ?? 1),
      numRuns: Number(process.env.RUNS ?? 30),
      endOnFailure: true,
    });
    for (const [outcome, count] of Object.entries(reached)) assert(count >= 3, `${outcome} came up ${count} times`);
  },

  /** Restores, and is killed after so many changes to the disk. */
  async killed() {
    let { options, id, plan, step } = JSON.parse(fs.readFileSync(0, "utf8"));
    const store = new SnapshotStore(options);
    for (const name of ["unlink", "rmdir", "mkdir", "writeFile", "symlink", "chmod", "rename"]) {
      const real = fs[`${name}Sync`];
      fs[`${name}Sync`] = (...args) => {
        real(...args);
        if (step-- === 0) process.kill(process.pid, "SIGKILL");
      };
    }
    syncBuiltinESMExports();
    await store.restore(id, plan);
  },

  async names() {
    const site = new Site({ a: "a" });
    const store = site.open();
    const name = "d\udce9/caf\udce9 é😀\udcf0\udc9f";
    site.write(name, "old\n", 0o600);
    const { id } = await store.take();
    await roundTrip(site, store, () => (site.write(name, "new\n"), site.write("\udcff")));
    const { id: later } = await store.take();
    assert.deepEqual(brief(await store.changes(id, later)), [`changed ${name}`, "added \udcff"]);
    assert.match(await store.diff(id, later, [name]), /-old\n\+new\n$/);
    assert.equal(String((await store.read(id, [name])).get(name)), "old\n");
    execFileSync("bash", ["-c", store.restoreCommand(id, [name])]);
    assert.deepEqual([site.read(name), site.mode(name)], ["old\n", 0o600]);
    execFileSync("rm", ["-rf", site.base]);
  },

  /** Takes snapshots until it is killed. */
  async taking() {
    const options = JSON.parse(process.argv[3]);
    const store = new SnapshotStore(options);
    for (let i = 0;; i++) fs.writeFileSync(`${options.cwd}/lib/0`, `${process.pid} ${i}`), await store.take();
  },

  async interrupted() {
    const site = new Site(Object.fromEntries(Array.from({ length: 600 }, (_, i) => [`lib/${i}`, `${i}`])));
    for (const timeout of [70, 100, 130, 160, 200, 260]) {
      const options = { folder: `${site.base}/snapshots ${timeout}` };
      const args = [process.argv[1], "taking", JSON.stringify(site.options(options))];
      assert.equal(spawnSync(process.execPath, args, { timeout, killSignal: "SIGKILL" }).signal, "SIGKILL");
      await roundTrip(site, site.open(options), () => site.write("lib/1", `after ${timeout}`));
    }
    await site.close();
  },

  /** Runs where the temporary folder `small` is a disk of 20 MB. */
  async full() {
    const site = new Site({ a: "a" });
    const store = site.open({ folder: `${process.env.TMPDIR}/small` });
    for (const i of [1, 2, 3]) site.write(`data/${i}`, randomBytes(8_000_000));
    const { id, leftOut } = await store.take();
    assert.deepEqual([await store.list(id), leftOut], [["a"], [{ path: "data", why: "space" }]]);
  },

  /** Root may read everything, so it becomes another user here. */
  async unreadable() {
    const theirs = new Site({ a: "a", ".gitignore": "forced", ".gitattributes": "a filter=theirs" });
    theirs.write("forced");
    theirs.git("add", "-f", "forced");
    theirs.git("config", "filter.theirs.smudge", "echo ran");
    fs.chmodSync(theirs.base, 0o777);
    theirs.write("a", "changed");
    if (process.getuid() === 0) {
      process.setgid(65534), process.setuid(65534);
      const store = theirs.open();
      assert.deepEqual(await store.list((await store.take()).id), [".gitattributes", ".gitignore", "a", "forced"]);
      assert.equal(String((await store.read(await store.fromRevision("HEAD"), ["a"])).get("a")), "a");
    }

    const site = new Site({ file: "1", "folder/inner": "2", other: "3" });
    const store = site.open();
    const { id } = await store.take();
    for (const path of ["file", "folder"]) fs.chmodSync(site.at(path), 0);
    const closed = await store.take();
    assert.deepEqual(closed.leftOut, [{ path: "file", why: "unreadable" }, { path: "folder", why: "unreadable" }]);
    assert.deepEqual(await store.changes(id, closed.id), []);
    assert.deepEqual((await store.planRestore(id)).blocked, ["file", "folder/inner"]);
    fs.chmodSync(site.at("file"), 0o644), fs.chmodSync(site.at("folder"), 0o755);
    assert.deepEqual(await store.take(), { id, leftOut: [] });
  },
};

process.umask(0o022);
await CASES[process.argv[2]]();
