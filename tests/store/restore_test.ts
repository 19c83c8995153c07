/** A restore is exact, and loses nothing. */
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { brief, inSite, rewind, roundTrip } from "./site.ts";

inSite(
  "filters and line endings change no byte",
  { ".gitattributes": "* text=auto\n*.nb filter=strip" },
  async (site, store) => {
    site.git("config", "filter.strip.clean", "sed /output/d");
    site.write("n.nb", "code\noutput\n"), site.write("dos", "a\r\nb\n");
    site.commit();
    await roundTrip(site, store, () => (site.write("n.nb", "code\noutput 2\n"), site.write("dos", "a\nb\r\n")));
  },
);

inSite(
  "a folder and a link swap places, and nothing is written through the link",
  { "d/a": "a", "e/a": "e" },
  async (site, store) => {
    fs.symlinkSync("e", site.at("l"));
    await roundTrip(site, store, () => {
      site.remove("d"), fs.symlinkSync("e", site.at("d"));
      fs.unlinkSync(site.at("l")), site.write("l/a");
    });
  },
);

inSite("a private file and a private folder come back private", {}, async (site, store) => {
  site.write("keys/key", "k", 0o600), fs.chmodSync(site.at("keys"), 0o700);
  const { id } = await store.take();
  site.remove("keys");
  await rewind(store, id);
  assert.deepEqual([site.mode("keys"), site.mode("keys/key")], [0o700, 0o600]);
});

inSite(
  "files where git looks away are covered",
  { "in/a": "", "out/b": "", c: "", d: "", ".gitignore": ".env\ndist" },
  async (site, store) => {
    site.write(".env"), site.write("dist/kept"), site.write("dist/built");
    site.git("add", "-f", ".env", "dist/kept");
    site.git("sparse-checkout", "set", "in", "dist");
    site.git("update-index", "--assume-unchanged", "c");
    site.git("update-index", "--skip-worktree", "d");
    site.write("out/b", "by hand");
    const { id } = await store.take();
    await roundTrip(site, store, () => {
      for (const path of ["out/b", "out/new", "c", "d"]) site.write(path, "changed");
      site.remove(".env"), site.remove("dist/kept");
    });
    await store.take();
    assert.deepEqual(brief(await store.changes(id, (await store.take()).id)), [
      ...["deleted .env", "changed c", "changed d", "deleted dist/kept", "changed out/b", "added out/new"],
    ]);
  },
);

inSite("submodules, nested repositories and worktrees are covered", { a: "a" }, async (site, store) => {
  site.git("submodule", "add", "-q", site.dir, "sub");
  site.git("init", "-q", "nested"), site.git("init", "-q", "nested/deep"), site.git("init", "-q", "bare");
  site.write("nested/deep/b"), site.write("nested/.gitignore", "*.o"), site.write("nested/deep/c.o");
  assert.deepEqual(await store.list((await store.take()).id), [
    ".gitmodules",
    "a",
    "nested/.gitignore",
    "nested/deep/b",
    "sub/a",
  ]);
  await roundTrip(
    site,
    store,
    () => ["sub/a", "sub/new", "nested/deep/b", "bare/c"].forEach((path) => site.write(path, "x")),
  );
  site.git("worktree", "add", "-q", "../tree");
  site.dir = site.at("../tree");
  await roundTrip(site, site.open(), () => site.write("a", "b"));
});

inSite("ignored files in the way are copied first, and an undo brings them back", {
  data: "file",
  ".gitignore": ".env",
}, async (site, store) => {
  await roundTrip(site, store, () => (site.remove("data"), site.write("data/a"), site.write("data/deep/.env")));
});

inSite("a repository in the way blocks that path alone", { data: "file", a: "a" }, async (site, store) => {
  const { id } = await store.take();
  site.remove("data"), site.git("init", "-q", "data"), site.write("data/b"), site.write("a", "b");
  const { changes, blocked } = await store.planRestore(id, ["a", "data"]);
  assert.deepEqual([brief(changes), blocked], [["changed a"], ["data"]]);
});

inSite(
  "a change of the rules neither deletes a file nor loses sight of one",
  { ".gitignore": ".env\n*.log" },
  async (site, store) => {
    site.write(".env"), site.write("notes"), site.write("logs/1.log");
    const { id } = await store.take();
    await roundTrip(site, store, () => {
      site.write(".gitignore", "notes"), site.write("notes", "changed"), site.write("logs/README");
    });
    const changes = await store.changes(id, (await store.take()).id);
    assert.deepEqual(brief(changes), ["changed .gitignore", "added logs/README", "changed notes"]);
  },
);

inSite(
  "what the user writes after the plan, or outside its paths, is spared",
  { a: "a", b: "b", "d/c": "c" },
  async (site, store) => {
    const { id } = await store.take();
    site.write("a", "2"), site.write("b", "2"), site.write("new"), site.remove("d"), site.write("NOTES.md");
    const plan = await store.planRestore(id, ["a", "b", "new", "d/c"]);
    site.write("a", "3"),
      site.write("new", "mine"),
      site.write("../outside/x"),
      fs.symlinkSync("../outside", site.at("d"));
    plan.changes.push({ path: "../outside/x", status: "deleted" });
    assert.deepEqual(await store.restore(id, plan), { differing: ["a", "d/c", "new", "../outside/x"] });
    assert.deepEqual(["a", "b", "new", "NOTES.md"].map((path) => site.read(path)), ["3", "b", "mine", "NOTES.md"]);
    assert.deepEqual(fs.readdirSync(site.at("../outside")), ["x"]);
  },
);
