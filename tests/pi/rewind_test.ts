/** Snapshots and `/loop-rewind` in real repositories. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/machine.ts";
import { bash, checkpoint, save, say, submit, write } from "../support/model.ts";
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
  await pi.sees(/Loop 1 paused[^]*\/loop-start 1 resumes it/);
  assert.equal(scratch.read(join(scratch.base, "hooked")), undefined);
});

onHosts(
  "snapshots leave the repository untouched, are private, and outlast a rebase and git gc",
  {},
  async (scratch) => {
    scratch.write(".env.local", "secret");
    const repository = () => scratch.fingerprint(join(scratch.dir, ".git"));
    const before = repository();
    const pi = await scratch.start();
    await pi.say("plan: fix add", submit(), say("There."));
    await pi.say("go", write("README.md"), write(".env.local"), say("Built."));
    await pi.sees(/Build report/);
    assert.deepEqual(repository(), before);
    const store = join(scratch.home, ".pi/agent/gearbox/snapshots");
    assert.equal(statSync(store).mode & 0o777, 0o700);
    await pi.say("/mode status");
    await pi.sees(new RegExp(`Snapshots: [\\d.]+ MB in ${store}`));

    scratch.git("checkout", "-q", "--orphan", "other");
    scratch.commit();
    scratch.git("branch", "-D", "main");
    scratch.git("reflog", "expire", "--expire=now", "--all");
    scratch.git("gc", "-q", "--prune=now");
    pi.answers.push(/at the plan's approval.*add\(\) adds/, true);
    await pi.say("/loop-rewind");
    await pi.sees(/The files are back/);
    assert.equal(pi.dialogs.at(-1).message, "revert  .env.local\nrevert  README.md");
    assert.deepEqual([scratch.read("README.md"), scratch.read(".env.local")], ["# Sums\n", "secret"]);
    await pi.say("/mode code");
    assert.match((await pi.tries(bash(`rm -r ${store}`)))[0].text, /is protected/);
  },
);

onHosts(
  "a rewind spares what the user changed: after the loop, between turns, and while its dialog is open",
  {},
  async (scratch) => {
    const pi = await scratch.start();
    const work = ["a.txt", "b.txt", "README.md"].map((path) => write(path));
    await pi.say("/loop-run x", save({ verification: ["false"] }), ...work, checkpoint("blocked"));
    await pi.sees(/Loop 1 paused/);
    scratch.write("NOTES.md", "mine");
    scratch.write("README.md", "mine too");
    await pi.tries(write("later.txt"));
    pi.answers.push(() => (scratch.write("MORE.md", "mine"), scratch.write("b.txt", "mine now"), true));
    await pi.say("/loop-rewind 0");
    await pi.sees(/The rewind is not complete\. These still differ .*: b\.txt\./);
    assert.match(
      pi.dialogs[0].message,
      /^revert +README\.md +\(you changed it too\)\ndelete +a\.txt\n[^]*only you changed them: NOTES\.md$/,
    );
    const files = () =>
      ["a.txt", "later.txt", "b.txt", "NOTES.md", "MORE.md", "README.md"].map((path) => scratch.read(path));
    assert.deepEqual(files(), [undefined, undefined, "mine now", "mine", "mine", "# Sums\n"]);

    const { messages } = await pi.send({ type: "get_fork_messages" });
    await pi.send({ type: "fork", entryId: messages[0].entryId });
    await rewinds(pi, "undo");
    assert.deepEqual(files(), ["changed\n", "changed\n", "mine now", "mine", "mine", "mine too"]);
  },
);

onHosts("a large file is left out and named once, and is never touched", {}, async (scratch) => {
  truncateSync(scratch.write("big.bin", ""), 110 * 2 ** 20);
  const pi = await scratch.start();
  const round = [bash("echo x >> big.bin; date +%N > a.txt"), checkpoint("continue")];
  await pi.say("/loop-run --max 2 x", save({ verification: ["false"] }), ...round, ...round);
  await pi.sees(/Loop 1 paused/);
  assert.equal(pi.shown.match(/Snapshots leave these out.*big\.bin \(too large\)/g).length, 1);
  await rewinds(pi, 0, /These still differ .*: big\.bin\./);
  assert.equal(statSync(join(scratch.dir, "big.bin")).size, 110 * 2 ** 20 + 4);
});

onHosts("a snapshot holds up no request, and a stop ends it at once", {}, async (scratch, model) => {
  const git = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  const slow = scratch.write(
    join(scratch.base, "bin/git"),
    `#!/bin/sh\ncase "$*" in *ls-files*) exec sleep 50;; esac\nexec ${git} "$@"\n`,
  );
  chmodSync(slow, 0o755);
  const env = { PATH: `${scratch.base}/bin:${scratch.env.PATH}` };
  model.plays(write("a.txt"));
  const { code, stderr } = await scratch.run(["-p", "/loop-run --for 5s x"], { env });
  assert.match(stderr, /the time limit of 5s/);
  assert.deepEqual([code, model.requests.length, scratch.read("a.txt")], [1, 1, undefined]);
});

onHosts("a snapshot of format 1 moves into the store, and still rewinds", {}, async (scratch) => {
  const before = scratch.git("write-tree").trim();
  scratch.write("src/add.js", FIXED);
  scratch.git("add", "-A");
  const after = scratch.git("write-tree").trim();
  scratch.git("reset", "-q");
  for (const tree of [before, after]) {
    scratch.git("update-ref", `refs/pi-gearbox/${Math.floor(Date.now() / 86_400_000)}-${tree}`, tree);
  }
  const session = readFileSync(join(ROOT, "tests/fixtures/session_format_1.jsonl"), "utf8").trim().split("\n").slice(
    0,
    -1,
  ).join("\n")
    .replaceAll("/project", scratch.dir).replace(/8b6f9499\w+/g, before).replace(/2735b333\w+/g, after);
  scratch.write("NOTES.md", "mine");
  const pi = await scratch.start(["--session", scratch.write(join(scratch.base, "old.jsonl"), `${session}\n`)]);
  await rewinds(pi, 0);
  assert.deepEqual([scratch.read("src/add.js"), scratch.read("NOTES.md")], [BROKEN, "mine"]);
  assert.doesNotMatch(scratch.git("for-each-ref"), /pi-gearbox/);
  scratch.git("gc", "-q", "--prune=now");
  await rewinds(pi, 1);
  assert.equal(scratch.read("src/add.js"), FIXED);
});

async function rewinds(pi, target, result = /The files are back/) {
  pi.events.length = 0;
  pi.answers.push(true);
  await pi.say(`/loop-rewind ${target}`);
  await pi.sees(result);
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
  await rewinds(pi, 0);
  assert.match(pi.dialogs[0].message, /delete +data\/\.env +\(yours, but in the way\)/);
  assert.doesNotMatch(pi.dialogs[0].message, /sessions/);
  assert.deepEqual([scratch.read("data"), scratch.read("key"), statSync(join(scratch.dir, "key")).mode & 0o777], [
    "a file",
    "old",
    0o600,
  ]);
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
        "/loop-run --max 1 x",
        save({ verification: [`cd ./${folder} && node --test test/add.test.js`] }),
        skip(folder),
        checkpoint("done"),
      );
      await pi.sees(
        new RegExp(`Loop ${id} needs review[^]*! ${folder}test/add.test.js:5: "adds two numbers" still fails`),
      );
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
  "in a folder that git ignores, work is still seen and taken back",
  {},
  async (scratch) => {
    scratch.cwd = join(scratch.write(".cache/work/a", ""), "..");
    const pi = await scratch.start();
    const steps = ["b", "c"].flatMap((name) => [write(name), checkpoint("continue")]);
    await pi.say("/loop-run x", save({ verification: ["test -f d"] }), ...steps, write("d"), checkpoint("done"));
    await pi.sees(/Loop 1 done: /);
    await rewinds(pi, 1);
    assert.deepEqual(["b", "c"].map((name) => scratch.read(`.cache/work/${name}`)), ["changed\n", undefined]);
  },
);
