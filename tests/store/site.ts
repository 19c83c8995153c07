/** A scratch project with a store beside it. Runs in Deno and in Node. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { decode, native } from "../../shell/runtime/store/names.ts";
import { SnapshotStore } from "../../shell/runtime/store/store.ts";

export class Site {
  base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "store test-")));
  dir = join(this.base, "project");
  stores = [];

  constructor(files = {}, { git = true } = {}) {
    fs.mkdirSync(this.dir);
    for (const [path, content] of Object.entries(files)) this.write(path, content);
    if (git) this.git("init", "-q");
    if (git && Object.keys(files).length > 0) this.commit();
  }

  options(more) {
    const { base, dir } = this;
    return { folder: join(base, "snapshots"), cwd: dir, root: dir, home: join(base, "home"), excluded: [], ...more };
  }

  open(more) {
    this.stores.push(new SnapshotStore(this.options(more)));
    return this.stores.at(-1);
  }

  at(path) {
    return native(join(this.dir, path));
  }

  write(path, content = path, mode) {
    fs.mkdirSync(this.at(dirname(path)), { recursive: true });
    fs.writeFileSync(this.at(path), content);
    if (mode !== undefined) fs.chmodSync(this.at(path), mode);
  }

  read(path) {
    return fs.existsSync(this.at(path)) ? fs.readFileSync(this.at(path), "utf8") : undefined;
  }

  mode(path) {
    return fs.lstatSync(this.at(path)).mode & 0o7777;
  }

  remove(path) {
    fs.rmSync(this.at(path), { recursive: true, force: true });
  }

  git(...args) {
    const settings = ["user.name=T", "user.email=t@example.com", "protocol.file.allow=always", "gc.auto=0"];
    return execFileSync("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], {
      cwd: this.dir,
      env: { PATH: process.env.PATH },
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: 1 << 26,
    }).trim();
  }

  commit() {
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", "Change");
  }

  /** Each file's mode and bytes, each link's target, and each folder, outside repositories' own files. */
  files(folder = ".", found = {}) {
    for (const name of fs.readdirSync(this.at(folder), { encoding: "buffer" }).map(decode)) {
      if (name === ".git") continue;
      const path = join(folder, name);
      const stats = fs.lstatSync(this.at(path));
      if (stats.isDirectory()) this.files(path, Object.assign(found, { [path]: "folder" }));
      else if (stats.isSymbolicLink()) found[path] = `-> ${fs.readlinkSync(this.at(path), "latin1")}`;
      else found[path] = `${this.mode(path).toString(8)} ${fs.readFileSync(this.at(path), "latin1")}`;
    }
    return found;
  }

  async close() {
    for (const store of this.stores) await store.settled();
    fs.rmSync(this.base, { recursive: true, force: true });
  }
}

export function inSite(name, files, test, options) {
  Deno.test(name, async () => {
    const site = new Site(files, options);
    try {
      await test(site, site.open());
    } finally {
      await site.close();
    }
  });
}

/** Returns the plan, whose `present` undoes it. */
export async function rewind(store, target, paths) {
  const plan = JSON.parse(JSON.stringify(await store.planRestore(target, paths)));
  assert.deepEqual(plan.blocked, []);
  assert.deepEqual(await store.restore(target, plan), { differing: [] });
  return plan;
}

/** Asserts that `change` is rewound exactly, and the rewind undone exactly. */
export async function roundTrip(site, store, change) {
  const [before, { id }] = [site.files(), await store.take()];
  await change();
  const after = site.files();
  assert.notDeepEqual(after, before);
  const { present } = await rewind(store, id);
  assert.deepEqual(site.files(), before);
  await rewind(store, present);
  assert.deepEqual(site.files(), after);
}

export const brief = (changes) => changes.map(({ status, path }) => `${status} ${path}`);
