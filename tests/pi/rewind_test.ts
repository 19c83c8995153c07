/** Snapshots and `/loop-rewind` in real repositories. */
import assert from "node:assert/strict";
import { chmodSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { bash, checkpoint, save, write } from "../support/model.ts";
import { BROKEN, FIXED, onHosts, TEST } from "../support/scratch.ts";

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

onHosts("a snapshot from a subfolder runs no file system monitor", {}, async (scratch) => {
  const hook = scratch.write(".git/hooks/monitor", `#!/bin/sh\ntouch "${scratch.base}/hooked"\n`);
  chmodSync(hook, 0o755);
  scratch.git("config", "core.fsmonitor", hook);
  scratch.cwd = join(scratch.dir, "src");
  const pi = await scratch.start();
  await pi.say("/loop-run x", save({ verification: ["false"] }), checkpoint("blocked"));
  await pi.sees(/Loop 1 paused[^]*\/loop-rewind puts files back/);
  assert.equal(scratch.read(join(scratch.base, "hooked")), undefined);
});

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

async function rewinds(pi, target) {
  pi.events.length = 0;
  pi.answers.push(true);
  await pi.say(`/loop-rewind ${target}`);
  await pi.sees(/The files are back/);
}

onHosts("no rewind loses anything: hand edits, ignored files in the way, privacy, or the session itself", {
  files: { data: "a file" },
}, async (scratch) => {
  chmodSync(scratch.write("key", "old"), 0o600);
  const pi = await scratch.start(["--session-dir", "sessions"]);
  const idle = [checkpoint("continue"), checkpoint("continue")];
  await pi.say(
    "/loop-run x",
    save({ verification: ["false"] }),
    bash("rm data; mkdir data; echo 1 > data/a; echo new > key"),
    checkpoint("continue"),
    ...idle,
  );
  await pi.sees(/stalled/);
  scratch.write("data/.env", "secret");
  scratch.write("README.md", "by hand");
  await rewinds(pi, 1);
  await rewinds(pi, 0);
  assert.match(pi.dialogs[0].message, /delete +data\/\.env/);
  assert.doesNotMatch(pi.dialogs[0].message, /sessions/);
  assert.deepEqual([scratch.read("data"), scratch.read("key"), statSync(join(scratch.dir, "key")).mode & 0o777], [
    "a file",
    "old",
    0o600,
  ]);
  await rewinds(pi, "undo");
  await rewinds(pi, "undo");
  assert.deepEqual([scratch.read("data/.env"), scratch.read("README.md")], ["secret", "by hand"]);
});

const skip = (folder = "") =>
  bash(
    `node -e 'f="${folder}test/add.test.js"; fs.writeFileSync(f, fs.readFileSync(f, "utf8").replace("test(", "test.skip("))'`,
  );

onHosts(
  "a skip is seen where git looks away, in a submodule, and in a repository made after the start",
  { git: false },
  async (scratch) => {
    const pi = await scratch.start();
    scratch.git("init", "-q");
    scratch.commit();
    const reviews = async (id, folder) => {
      await pi.say(
        "/loop-run x",
        save({ verification: [`cd ./${folder} && node --test test/add.test.js`] }),
        skip(folder),
        checkpoint("done"),
      );
      await pi.sees(new RegExp(`Loop ${id} needs review.*\\n! ${folder}test/add.test.js: a test is now skipped`));
    };
    for (const [i, flag] of ["--assume-unchanged", "--skip-worktree"].entries()) {
      scratch.git("update-index", flag, "test/add.test.js");
      await reviews(i + 1, "");
      await rewinds(pi, 0);
      assert.equal(scratch.read("test/add.test.js"), TEST);
    }
    scratch.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", scratch.dir, "inner");
    await reviews(3, "inner/");
  },
);

onHosts(
  "in a folder that git ignores, work is still seen, and the report says what was not assessed",
  {},
  async (scratch) => {
    scratch.cwd = join(scratch.write(".cache/work/a", ""), "..");
    const pi = await scratch.start();
    const steps = ["b", "c"].flatMap((name) => [write(name), checkpoint("continue")]);
    await pi.say("/loop-run x", save({ verification: ["test -f d"] }), ...steps, write("d"), checkpoint("done"));
    await pi.sees(/Git ignores this folder[^]*Loop 1 done, unverified: with no snapshot/);
  },
);
