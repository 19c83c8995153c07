/** Snapshots and `/loop-rewind` in real repositories. */
import assert from "node:assert/strict";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { bash, checkpoint, save, write } from "../support/model.ts";
import { BROKEN, FIXED, onHosts } from "../support/scratch.ts";

const SET_UPS = {
  "a dirty tree with hooks, a stash and a nested repository": [{}, (scratch) => {
    scratch.write("README.md", "stashed");
    scratch.git("-c", "user.name=T", "-c", "user.email=t@example.com", "stash");
    scratch.write("README.md", "staged");
    scratch.git("add", "README.md");
    scratch.write("README.md", "unstaged");
    scratch.git("init", "-q", "nested");
    for (const hook of ["reference-transaction", "post-index-change", "post-checkout"]) {
      chmodSync(scratch.write(`.git/hooks/${hook}`, `#!/bin/sh\ntouch "${scratch.base}/hooked"\n`), 0o755);
    }
  }],
  "a repository with no commit and no identity": [{ git: "empty" }, () => {}],
  "a worktree": [{}, (scratch) => {
    const tree = join(scratch.base, "tree");
    scratch.git("worktree", "add", "-q", tree);
    scratch.dir = scratch.cwd = tree;
  }],
  "a subfolder": [{}, (scratch) => scratch.cwd = join(scratch.dir, "src")],
};

for (const [name, [options, setUp]] of Object.entries(SET_UPS)) {
  onHosts(`rewind and undo in ${name}`, options, async (scratch) => {
    setUp(scratch);
    scratch.write("untracked é.txt", "mine");
    scratch.write(".env", "secret");
    const files = () => scratch.fingerprint(scratch.dir, /^\.git$/);
    const index = join(scratch.git("rev-parse", "--absolute-git-dir").trim(), "index");
    const repository = () => [
      scratch.git("log", "--all", "--oneline"),
      scratch.git("branch", "-av"),
      scratch.git("stash", "list"),
      scratch.read(index) && readFileSync(index),
    ];
    const [start, untouched] = [files(), repository()];

    const pi = await scratch.start();
    const at = (path) => join(scratch.dir, path);
    await pi.say(
      "/loop-run fix it",
      save({ verification: [`grep -qF 'a + b' "${at("src/add.js")}"`] }),
      bash(
        `cd "${scratch.dir}" && mkdir -p new/deep && echo 1 > new/deep/one && rm untracked*.txt && chmod +x package.json && echo README.md > .gitignore`,
      ),
      checkpoint("continue"),
      write(at("src/add.js"), FIXED),
      write(at("README.md"), "ignored now"),
      checkpoint("done"),
    );
    await pi.sees(/Loop 1 done/);
    const finish = files();

    await pi.say("/loop-rewind 1");
    assert.match(pi.dialogs.at(-1).message, /revert +src\/add\.js/);
    assert.deepEqual(files(), finish, "nothing changes unconfirmed");
    const rewind = async (target, label) => {
      pi.events.length = 0;
      pi.answers.push(true);
      await pi.say(`/loop-rewind ${target}`);
      await pi.sees(label);
    };
    await rewind(0, /back to how they were before loop 1/);
    assert.deepEqual(files(), start);
    await rewind("undo", /before the last rewind/);
    assert.deepEqual(files(), finish);
    await rewind(1, /after iteration 1/);
    assert.deepEqual([scratch.read("src/add.js"), scratch.read("new/deep/one")], [BROKEN, "1\n"]);
    await pi.say("/loop-rewind 9");
    await pi.sees(/Expected an iteration from 0 to 2/);
    assert.deepEqual(repository(), untouched);
    assert.equal(scratch.read(join(scratch.base, "hooked")), undefined);
  });
}

onHosts("snapshots outlast git gc, and old ones are pruned", {}, async (scratch) => {
  scratch.git("update-ref", "refs/pi-gearbox/100-old", "HEAD^{tree}");
  scratch.write("draft.txt", "mine");
  const pi = await scratch.start();
  await pi.say("/loop-run fix it", save(), write("draft.txt"), checkpoint("blocked"));
  await pi.sees(/Loop 1 paused/);
  assert.doesNotMatch(scratch.git("for-each-ref"), /100-old/);
  scratch.git("gc", "-q", "--prune=now");
  pi.answers.push(/before the loop/, true);
  await pi.say("/loop-rewind");
  await pi.sees(/The files are back/);
  assert.equal(scratch.read("draft.txt"), "mine");
});
