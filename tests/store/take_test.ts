/** What a snapshot holds, and what it leaves alone. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { brief, inSite, rewind, roundTrip } from "./site.ts";

const MB = 1024 * 1024;
const listed = async (store) => store.list((await store.take()).id);
const many = (folder, count) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`${folder}/${i}`, `${i}`]));

inSite(
  "the repository is untouched, none of its programs run, and the store is private",
  { "src/a": "a" },
  async (site) => {
    const hook = `#!/bin/sh\ntouch "${site.base}/ran"\n`;
    for (const name of ["reference-transaction", "post-index-change", "post-checkout", "other"]) {
      site.write(`.git/hooks/${name}`, hook, 0o755);
    }
    for (const key of ["core.fsmonitor", "filter.f.clean", "filter.f.smudge"]) {
      site.git("config", key, `'${site.dir}/.git/hooks/other'`);
    }
    site.write(".gitattributes", "* filter=f");
    site.write(".env.local", "secret");
    const repository = site.files(".git");
    const store = site.open({ cwd: join(site.dir, "src") });
    assert.equal(store.top, site.dir);
    await roundTrip(site, store, () => (site.write("src/a", "b"), site.remove(".env.local")));
    await store.adoptOld();
    assert.deepEqual(site.files(".git"), repository);
    assert.equal(site.read("../ran"), undefined);
    assert.deepEqual([site.mode("../snapshots"), fs.statSync(store.folder).mode & 0o777], [0o700, 0o700]);
  },
);

inSite("equal files give an equal id, and a change in the same second is seen", { a: "1" }, async (site, store) => {
  const put = (
    content,
    mode,
  ) => (site.write("a", content, mode), fs.utimesSync(site.at("a"), 1000, 1000), store.take());
  const ids = [await put("1", 0o644), await put("2", 0o644), await put("2", 0o640)].map(({ id }) => id);
  assert.equal(new Set(ids).size, 3);
  assert.deepEqual(brief(await store.changes(ids[1], ids[2])), ["changed a"]);
  site.write(".git/info/exclude", "noise"), site.write("noise");
  assert.equal((await put("1", 0o644)).id, ids[0]);
  await sleep(2200);
  await store.take();
  fs.chmodSync(site.at("a"), 0o600);
  assert.deepEqual(brief(await store.changes(ids[0], (await store.take()).id)), ["changed a"]);
});

inSite("in a home of dotfiles, and in an ignored folder, only the working directory is held", {
  ".gitignore": "cache",
  ".ssh/key": "",
}, async (site) => {
  site.write("work/a"), site.write("cache/b");
  assert.deepEqual(await listed(site.open({ cwd: site.at("cache") })), ["b"]);
  site.write(".git/info/exclude", "a");
  const store = site.open({ cwd: site.at("work"), home: site.dir });
  assert.deepEqual([store.top, await listed(store)], [site.at("work"), ["a"]]);
});

inSite("with no repository, packages, logs and the store itself are not held", {
  a: "a",
  "node_modules/p/i.js": "",
  "logs/1": "",
}, async (site) => {
  assert.deepEqual(await listed(site.open({ folder: site.at("store") })), ["a", "logs/1"]);
  const store = site.open({ folder: site.at("store"), excluded: [site.at("logs"), site.dir] });
  const { id } = await store.take();
  assert.deepEqual(await store.list(id), ["a"]);
  site.write("logs/2"), site.write("a", "b");
  assert.deepEqual(brief((await rewind(store, id, ["a", "logs/2"])).changes), ["changed a"]);
}, { git: false });

inSite(
  "the user's config and environment break nothing, and their ignore rules count",
  { a: "a\r\n" },
  async (site) => {
    site.write(
      "../config",
      `[core]\nautocrlf=input\nexcludesFile="${site.base}/rules"\n[diff]\nexternal=false\nnoprefix`,
    );
    site.write("../rules", "global"), site.write(".git/info/exclude", "local");
    site.write("global"), site.write("local");
    const env = { GIT_CONFIG_GLOBAL: site.at("../config"), GIT_DIR: "/none", GIT_OBJECT_DIRECTORY: "/none" };
    const saved = { ...process.env };
    Object.assign(process.env, env);
    try {
      const store = site.open();
      assert.deepEqual(await listed(store), ["a"]);
      await roundTrip(site, store, () => site.write("a", "a\n"));
    } finally {
      for (const name in env) name in saved ? process.env[name] = saved[name] : delete process.env[name];
    }
  },
);

inSite(
  "a large file is left out unless git holds it, and is then never touched",
  { big: "x".repeat(11 * MB) },
  async (site, store) => {
    site.write("grows", "small");
    const first = await store.take();
    assert.deepEqual([first.leftOut, await store.list(first.id)], [[], ["big", "grows"]]);
    for (const path of ["grows", "new"]) site.write(path), fs.truncateSync(site.at(path), 110 * MB);
    site.write("big", "y".repeat(11 * MB));
    const second = await store.take();
    assert.deepEqual(second.leftOut, ["big", "grows", "new"].map((path) => ({ path, why: "size" })));
    assert.deepEqual(await store.changes(first.id, second.id), []);
    const { changes, blocked } = await store.planRestore(first.id);
    assert.deepEqual([changes, blocked], [[], ["big", "grows"]]);
    assert(await store.size() < MB);
  },
);

inSite(
  "a folder of too many files is left out, and an abort ends a snapshot at once",
  { a: "a" },
  async (site, store) => {
    const { id } = await store.take();
    site.write("data/notes"), site.write("data/raw/0");
    for (let i = 1; i <= 20_000; i++) fs.linkSync(site.at("data/raw/0"), site.at(`data/raw/${i}`));
    const stop = new AbortController();
    const stopped = store.take(stop.signal);
    await sleep(5);
    stop.abort();
    await assert.rejects(stopped, { name: "AbortError" });
    const later = await store.take();
    assert.deepEqual(later.leftOut, [{ path: "data/raw", why: "count" }]);
    assert.deepEqual(brief(await store.changes(id, later.id)), ["added data/notes"]);
  },
);

inSite("files that come and go fail no snapshot, and two stores work at once", { a: "a" }, async (site, store) => {
  const script = "while (true) for (const n of 'xyz') fs.writeFileSync(n, Buffer.alloc(1e5)), fs.unlinkSync(n)";
  const child = spawn("env", ["node", "-e", script], { cwd: site.dir, stdio: "ignore" });
  try {
    const other = site.open();
    for (let i = 0; i < 15; i++) {
      site.write("a", `${i}`);
      for (const { id } of await Promise.all([store.take(), other.take()])) {
        assert.equal(String((await store.read(id, ["a"])).get("a")), `${i}`);
      }
    }
  } finally {
    child.kill();
    await once(child, "close");
  }
});

inSite("a snapshot that borrowed objects outlasts the project's history", many("lib", 600), async (site, store) => {
  const [before, { id }] = [site.files(), await store.take()];
  await store.settled();
  site.remove("lib");
  site.git("commit", "-qa", "--amend", "--allow-empty", "-m", "Empty");
  site.git("reflog", "expire", "--expire=now", "--all");
  site.git("gc", "-q", "--prune=now");
  await rewind(site.open(), id);
  assert.deepEqual(site.files(), before);
});

inSite(
  "if borrowed objects are lost before they are copied, the next snapshot is whole",
  many("lib", 600),
  async (site, store) => {
    const { id } = await store.take();
    site.remove(".git");
    await store.settled();
    assert.equal(await store.has(id), false);
    assert.equal(String((await store.read((await store.take()).id, ["lib/7"])).get("lib/7")), "7");
  },
);

inSite("old snapshots are pruned in every project, but not this one's newest", { a: "" }, async (site, store) => {
  site.write("../other/b");
  const other = site.open({ cwd: site.at("../other"), root: site.at("../other") });
  await other.take();
  const ids = [];
  for (let i = 0; i < 12; i++) site.write("a", `${i}`), ids.push((await store.take()).id);
  const kept = async () => (await Promise.all(ids.map((id) => store.has(id)))).filter(Boolean).length;
  const inDays = (days) => Date.now() + days * 86_400_000;
  await store.prune(inDays(29.9));
  await store.prune(inDays(30.1));
  assert.equal(await kept(), 12);
  await store.prune(inDays(31));
  assert.deepEqual([await kept(), await store.has(ids[0]), fs.existsSync(other.folder)], [10, false, false]);
  await assert.rejects(store.planRestore(ids[0]), /no longer in the store/);
  await rewind(store, ids[2]);
  assert.equal(site.read("a"), "2");
  assert.deepEqual(await listed(other), ["b"]);
});

inSite(
  "a snapshot can be read, compared, extracted and restored by hand",
  { "a b": "1\n2\n", gone: "x\n" },
  async (site, store) => {
    site.write("d/key", "k\n", 0o600), fs.symlinkSync("d/key", site.at("link"));
    const { id } = await store.take();
    site.write("a b", "1\n3\n4\n"), site.remove("gone"), site.remove("d");
    const { id: later } = await store.take();
    assert.deepEqual(await store.lineCounts(id, later), [
      { path: "a b", status: "changed", added: 2, removed: 1 },
      { path: "d/key", status: "deleted", added: 0, removed: 1 },
      { path: "gone", status: "deleted", added: 0, removed: 1 },
    ]);
    assert.match(await store.diff(id, later, ["a b"]), /^diff --git a\/a b b\/a b\n[^]* 1\n-2\n\+3\n\+4\n$/);
    assert.equal(await store.diff(id, id), "");
    assert.deepEqual([...(await store.read(id, ["gone", "none", "d"])).keys()], ["gone"]);
    await store.extract(id, ["d/key", "link", "none"], site.at("../out"));
    assert.deepEqual(site.files("../out"), {
      "../out/d": "folder",
      "../out/d/key": "600 k\n",
      "../out/link": "-> d/key",
    });
    await new Deno.Command("bash", { args: ["-c", store.restoreCommand(id, ["a b", "d/key"])] }).output();
    assert.deepEqual([site.read("a b"), site.mode("d/key"), site.read("gone")], ["1\n2\n", 0o600, undefined]);
  },
);
