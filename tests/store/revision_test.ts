/** Snapshots from git's own trees: revisions, and format 1. */
import assert from "node:assert/strict";
import { brief, inSite, rewind } from "./site.ts";

inSite("a revision has the bytes of a checkout, and differs only where the files were touched", {
  ".gitattributes": "*.txt eol=crlf\n*.up filter=up\n",
  "same.txt": "a\n",
  "d/edited.txt": "a\n",
  "gone.up": "a\n",
  key: "k",
  "far/away": "",
}, async (site, store) => {
  site.git("submodule", "add", "-q", site.dir, "sub");
  site.commit();
  site.git("sparse-checkout", "set", "d");
  site.git("config", "filter.up.smudge", "tr a A");
  site.write("key", "k", 0o600), site.write("same.txt", "a\r\n");
  site.write("d/edited.txt", "b\r\n"), site.remove("gone.up"), site.write("sub/key", "other"), site.write("new");
  const repository = site.files(".git");
  const head = await store.fromRevision("HEAD");
  const changes = await store.changes(head, (await store.take()).id);
  assert.deepEqual(brief(changes), ["changed d/edited.txt", "deleted gone.up", "added new", "changed sub/key"]);
  const files = await store.read(head, ["d/edited.txt", "gone.up", "sub/key"]);
  assert.deepEqual([...files.values()].map(String), ["a\r\n", "A\n", "k"]);
  assert.deepEqual(site.files(".git"), repository);
  for (const name of ["nothing", "--all", "HEAD:key"]) await assert.rejects(store.fromRevision(name), /no revision/);

  const part = site.open({ cwd: site.at("d"), home: site.dir });
  assert.deepEqual([...(await part.read(await part.fromRevision("HEAD"), ["edited.txt"])).values()].map(String), [
    "a\r\n",
  ]);
  assert.deepEqual(await part.list(await part.fromRevision("HEAD")), ["edited.txt"]);
});

inSite("a snapshot of format 1 moves into the store and still rewinds", {
  ".gitignore": ".env",
  ".gitattributes": "dos eol=crlf",
}, async (site, store) => {
  site.git("submodule", "add", "-q", site.dir, "sub");
  site.write("key", "old", 0o600), site.write("dos", "a\r\n"), site.write(".env");
  site.git("add", "-A");
  const tree = site.git("write-tree");
  site.git("update-ref", `refs/pi-gearbox/100-${tree}`, tree);
  site.git("rm", "-q", "--cached", "key", "dos");
  site.git("init", "-q", "nested"), site.write("nested/a");
  const before = site.files();

  // The refs are shared by all worktrees, and any of them may come first.
  site.git("worktree", "add", "-q", "../tree");
  await site.open({ cwd: site.at("../tree"), root: site.at("../tree") }).adoptOld();
  assert.equal(site.git("for-each-ref", "refs/pi-gearbox"), "");
  site.git("gc", "-q", "--prune=now");
  site.write("key", "new"), site.remove("dos"), site.write("new"), site.write(".gitignore", "");
  assert(await store.has(tree));
  await rewind(store, tree);
  assert.deepEqual(site.files(), before);
});

inSite("the ref of a snapshot that cannot be copied stays", { a: "a" }, async (site, store) => {
  site.write("b", "lost"), site.git("add", "b");
  const [damaged, whole, blob] = [
    site.git("write-tree"),
    site.git("rev-parse", "HEAD^{tree}"),
    site.git("rev-parse", ":b"),
  ];
  for (const tree of [damaged, whole]) site.git("update-ref", `refs/pi-gearbox/1-${tree}`, tree);
  site.remove(`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`);
  await store.adoptOld();
  assert.equal(site.git("for-each-ref", "--format=%(objectname)", "refs/pi-gearbox"), damaged);
  assert.deepEqual([await store.has(damaged), await store.has(whole)], [false, true]);
});
