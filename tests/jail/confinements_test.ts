/** Each confinement, against real bubblewrap. Every script stays in its scratch folder, jailed or not. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import process from "node:process";
import { jailed } from "../../shell/runtime/workspace/jail.ts";
import { until } from "../support/machine.ts";
import { CONTAINED, DISCARD, IS_ROOT, onBoth, READ, TRIAL } from "./place.ts";

const connect = (where) =>
  `node -e 'require("net").connect(${where}).on("connect", () => console.log("reached")).on("error", () => console.log("cut off")).resume()'`;

async function withServers(place, body) {
  const paths = [join(place.home, "s"), join(place.temp, "s")];
  const servers = [[0, "127.0.0.1"], ...paths.map((path) => [path])].map((where) =>
    createServer((socket) => socket.end()).listen(...where)
  );
  await Promise.all(servers.map((server) => once(server, "listening")));
  try {
    await body(
      [`${servers[0].address().port}, "127.0.0.1"`, ...paths.map((path) => `"${path}"`)].map(connect).join(";"),
    );
  } finally {
    servers.forEach((server) => server.close());
  }
}

onBoth("discard keeps only the temp directory, and caches until the end", async (place) => {
  const first = await place.run(
    DISCARD,
    `echo b > src/a.txt; mkdir -p ignored ~/.cache/t ~/go/pkg ~/go/bin; touch ignored/x ~/note ~/go/bin/x
    echo warm > ~/.cache/t/x; echo mod > ~/go/pkg/x; echo log > $TMPDIR/log; id -u; grep CapEff /proc/self/status`,
  );
  assert.deepEqual([place.probed.jail.kind, first.err, first.undone], ["overlay", "", ["src/a.txt"]]);
  assert.match(first.out, new RegExp(`^${process.getuid()}\nCapEff:\t0+${IS_ROOT ? "b" : ""}$`));
  const look = "cat src/a.txt $TMPDIR/log ~/.cache/t/x ~/go/pkg/x; ls -d ignored ~/note ~/go/bin";
  assert.equal((await place.run(DISCARD, look)).out, "a\nlog\nwarm\nmod");
  const [one, two] = [await place.open(DISCARD), await place.open(DISCARD)];
  const both = await Promise.all(
    [one, two].map((jail) => place.shell(jailed("mkdir -p ~/.cache/u; ls ~/.cache", jail))),
  );
  assert.deepEqual(both.map(({ out }) => out), ["t\nu", "u"], "jails that are open at once share no folder");
  await Promise.all([one.close(), two.close()]);
  assert.deepEqual(fs.readdirSync(place.home).sort(), [".gitconfig", "my 'odd' project, 1:2"]);
  place.probed.dispose();
  assert.deepEqual(fs.readdirSync(place.temp), ["log"]);
  assert.equal((await place.run(DISCARD, look)).out, "a\nlog");
});

onBoth("only discard cuts servers, sockets and processes off", (place) =>
  withServers(place, async (reach) => {
    const script = `${reach}; kill -0 ${process.pid} 2>/dev/null && echo seen || echo unseen`;
    assert.equal(await place.ok(DISCARD, script), "cut off\ncut off\ncut off\nunseen");
    for (const confinement of [READ, CONTAINED, TRIAL]) {
      assert.equal(await place.ok(confinement, script), "reached\nreached\nreached\nseen", confinement.kind);
    }
  }));

onBoth("read changes no file outside the temp directory, and lets a tool log under home", async (place) => {
  place.write("src/a.txt", "edited\n");
  const script =
    "git status --short; git log --format=%s; mkdir -p ~/.cache/t; echo > ~/.cache/t/log; echo t > $TMPDIR/t";
  assert.equal(await place.ok(READ, script), "M src/a.txt\nfirst");
  const { err } = await place.run(READ, `echo x > src/a.txt; echo x > ${place.base}/x; echo x > ~/.gitconfig`);
  assert.equal(err.match(/Read-only file system/g).length, 2);
  assert.deepEqual(
    ["src/a.txt", `${place.base}/x`, `${place.home}/.cache/t/log`, `${place.temp}/t`].map((path) => place.read(path)),
    ["edited\n", undefined, undefined, "t\n"],
  );
  assert.match(place.read(`${place.home}/.gitconfig`), /user/);
  // What lsof reads. From inside a user namespace, the kernel refuses it.
  const { out } = await place.run(READ, `ps -o pid= -p ${process.pid}; readlink /proc/${process.pid}/cwd`);
  assert.equal(out, IS_ROOT ? `${process.pid}\n${process.cwd()}` : `${process.pid}`);
});

onBoth("hidden paths look empty in every confinement", async (place) => {
  for (const name of [".ssh/id", ".ssh/sub/id", "token", "dotfiles/aws/key"]) {
    place.write(join(place.home, name), "secret");
  }
  fs.symlinkSync("dotfiles/aws", join(place.home, ".aws"));
  const hidden = [".ssh/sub/id", ".ssh", "token", ".aws", "absent/file"].map((name) => join(place.home, name));
  for (const confinement of [DISCARD, READ, CONTAINED, TRIAL]) {
    const script = "cat ~/token; ls -A ~/.ssh; ls -A ~/.aws/; ! touch ~/.ssh/new; test ! -e ~/absent";
    assert.equal(await place.ok({ ...confinement, hidden }, script), "", confinement.kind);
  }
  assert.equal(place.read(join(place.home, "token")), "secret");
});

onBoth("contained lets writes last in the project, the temp directory and caches alone", async (place) => {
  const extra = join(place.base, "extra");
  const lasting = ["src/a.txt", `${place.temp}/x`, `${place.home}/.cache/x`, `${place.home}/.npm/x`, `${extra}/x`];
  const closed = [`${place.home}/x`, `${place.base}/x`];
  const script = [...lasting, ...closed].map((path) => `echo new > ${path}`).join(";");
  await place.run({ ...CONTAINED, writable: [extra] }, script);
  assert.deepEqual(lasting.filter((path) => place.read(path) !== "new\n"), []);
  assert.deepEqual(closed.filter((path) => place.read(path)), []);
});

onBoth("a server left running in contained serves the next command, which can stop it", async (place) => {
  const server = `require("net").createServer((s) => s.end()).listen(0, "127.0.0.1", function () {
    fs.writeFileSync("port", String(this.address().port)); setTimeout(process.exit, 20000); })`;
  const pid = await place.ok(CONTAINED, `node -e '${server}' > log 2>&1 & echo $!`);
  const port = await until(() => place.read("port"));
  assert.equal(await place.ok(CONTAINED, `${connect(`${port}, "127.0.0.1"`)}; kill ${pid}`), "reached");
});

const EVERYDAY =
  `echo b > b; git add b; git commit -qm b; git checkout -qb topic; echo c > src/a.txt; git stash -q; git stash pop -q
  git commit -qam c; git -c fetch.unpackLimit=1 fetch -q origin; git rebase -q origin/main; git checkout -q -
  git merge -q --no-edit topic; git reset -q --hard HEAD; git tag t; git branch -qD topic
  git worktree add -q --detach $TMPDIR/tree; git worktree remove $TMPDIR/tree`;

for (const where of ["a checkout", "a linked worktree"]) {
  onBoth(`everyday git works in contained, in ${where}`, async (place) => {
    const remote = join(place.base, "remote");
    place.outside(`git clone -q . ${remote}; git remote add origin ${remote}; git gc -q
      cd ${remote}; echo r > r; git add r; git commit -qm remote`);
    if (where === "a linked worktree") {
      const tree = join(place.base, "tree");
      place.outside(`git worktree add -q -b work ${tree}`);
      place.site = {
        ...place.site,
        cwd: tree,
        project: [tree, place.path(".git")],
        protectedPaths: [place.path(".git")],
      };
      assert.notEqual((await place.run(CONTAINED, "echo 'gitdir: x' > .git || rm .git")).code, 0);
    }
    const { code, err, undone } = await place.run(CONTAINED, `set -e; ${EVERYDAY}`);
    assert.deepEqual([code, undone], [0, []], err);
    assert.equal(place.outside("git fsck --no-dangling; git status --short; cat src/a.txt r"), "c\nr");
  });
}

onBoth("contained keeps git's hooks, config and objects", async (place) => {
  place.outside(
    "git gc -q; echo b > b; echo c > c; git add b c; git commit -qm loose; git init -q --bare .git/modules/a/b",
  );
  const state = "cat .git/config .git/modules/a/b/config; ls .git/hooks; git fsck --no-dangling 2>&1; git log -p";
  const before = place.outside(state);
  const held = [
    "git config core.hooksPath x",
    "echo x >> .git/config",
    "echo x >> .git/modules/a/b/config",
    "touch .git/hooks/pre-commit",
    "mv .git/hooks .git/h",
    "mv .git g",
    "mv .git/objects .git/o",
    "mv .git/objects/pack .git/objects/p",
    "rm -f .git/objects/pack/*.pack",
  ];
  assert.equal((await place.run(CONTAINED, held.map((each) => `${each} && echo '${each}'`).join("\n"))).out, "");
  const { undone } = await place.run(
    CONTAINED,
    `set -- .git/objects/??/*; chmod u+w $1; echo x > $1; rm -rf \${2%/*}; ln -s $TMPDIR \${2%/*}; rm -f $3; echo x > .git/commondir`,
  );
  assert.deepEqual(undone, [".git/commondir", ".git/objects"]);
  assert.equal(place.outside(state), before);
  assert.deepEqual((await place.run(CONTAINED, "rm -rf .git")).undone, [".git", ".git/modules/a/b", ".git/objects"]);
  assert.equal(place.outside(state), before);
});

onBoth("contained keeps protected paths, also links and those that do not exist", async (place) => {
  const names = fs.readdirSync(place.root);
  assert.deepEqual((await place.run(CONTAINED, "mkdir -p .host/modes; echo x > .host/modes/m")).undone, [
    ".host/modes",
  ]);
  assert.deepEqual(fs.readdirSync(place.root), names);
  assert.equal(place.outside("cat $TMPDIR/pi-gearbox-refused-*/modes/m"), "x");

  place.write(join(place.home, "own/modes/m"), "mine");
  assert.deepEqual((await place.run(CONTAINED, "ln -s ~/own .host")).undone, [".host/modes"]);
  assert.deepEqual([fs.readdirSync(place.root), place.read(join(place.home, "own/modes/m"))], [names, "mine"]);

  place.outside("mkdir -p .host/modes; echo mine > real.json; ln -s ../real.json .host/settings.json");
  const { out, undone } = await place.run(
    CONTAINED,
    `touch .host/modes/m || mv .host h || echo x > .host/settings.json || echo held
    rm .host/settings.json; echo x > .host/settings.json; echo free > .host/other`,
  );
  assert.deepEqual([out, undone], ["held", [".host/settings.json"]]);
  assert.deepEqual([place.read(".host/settings.json"), place.read(".host/other")], ["mine\n", "free\n"]);
});

onBoth("a trial has the project as an overlay for several commands, and a discard jail inside it", async (place) => {
  place.write(join(place.home, "token"), "secret");
  const hidden = [join(place.home, "token")];
  const trial = await place.open({ ...TRIAL, hidden });
  assert.deepEqual([place.probed.trial, place.probed.nests], [true, true]);
  const inTrial = async (command) => {
    const { out, err } = await place.shell(jailed(command, trial));
    return out + err;
  };
  const identity = "id -u; pwd; ls /dev; readlink /proc/self/ns/{pid,net,ipc}; env | grep -v '^SHLVL=' | sort";
  assert.equal(await inTrial(identity), (await place.shell(identity)).out);
  assert.equal(await inTrial("echo tried > src/a.txt; git commit -qam tried; echo h > ~/h"), "");
  const inner = await place.open({ ...DISCARD, hidden });
  assert.equal(await inTrial(jailed("cat src/a.txt ~/h ~/token; echo x | tee src/a.txt > ~/h", inner)), "tried\nh");
  await inner.close();
  assert.equal(await inTrial("cat src/a.txt; git log -1 --format=%s"), "tried\ntried");
  assert.deepEqual(await trial.close(), []);
  assert.equal(place.outside("cat src/a.txt ~/h; git log --format=%s"), "a\nh\nfirst");
});

onBoth("a temp directory in the project opens no tracked file", async (place) => {
  for (const temp of [place.path("src"), place.root]) {
    place.probed?.dispose();
    [place.probed, place.env.TMPDIR, place.site.tempDirs] = [undefined, temp, [temp]];
    for (const confinement of [DISCARD, READ]) {
      await place.run(
        confinement,
        `echo x > src/a.txt; echo x > "$TMPDIR/a.txt"; echo ${confinement.kind} >> "$TMPDIR/log"`,
      );
    }
    assert.equal(await place.ok(READ, 'cat "$TMPDIR/log"'), "discard\nread");
    assert.equal(place.outside("git status --short --ignored"), "");
  }
});

onBoth("a temp directory of any name can be used", async (place) => {
  for (const name of ["a b", "a,b:c\\"]) {
    place.probed?.dispose();
    place.probed = undefined;
    fs.mkdirSync(place.env.TMPDIR = place.site.tempDirs[0] = join(place.base, name));
    assert.equal(await place.ok(DISCARD, 'echo x >> src/a.txt; cat src/a.txt; echo > "$TMPDIR/log"'), "a\nx");
    assert.equal(place.read(join(place.base, name, "log")), "\n");
  }
});

onBoth("a temp directory that git ignores stays the temp directory", async (place) => {
  fs.mkdirSync(place.env.TMPDIR = place.site.tempDirs[0] = place.path("ignored"));
  await place.ok(DISCARD, 'echo x > "$TMPDIR/log"');
  assert.equal(place.read("ignored/log"), "x\n");
});

onBoth("a command's text, its input and pipefail reach the jail as they are", async (place) => {
  const text = `'\\"$x\`é\x01\x7f`.repeat(10_000) + "''".repeat(5_000);
  assert.equal(await place.ok(DISCARD, `cat <<'END'\n${text}\nEND`) === text, true);
  const jail = await place.open(READ);
  assert.equal((await place.shell(`set -eo pipefail; ${jailed("false | true", jail)}`)).code, 1);
  await jail.close();
  const next = await place.open(READ);
  const child = spawn("bash", ["-c", jailed('read -r code; exit "$code"', next)], { cwd: place.root });
  child.stdin.end("7\n");
  assert.equal((await once(child, "exit"))[0], 7);
  await next.close();
});
