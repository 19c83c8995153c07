/** Promise 1 in real Pi: the jail, its fallbacks, and watch. Each script would be harmless if the jail failed. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { isRunning, until } from "../support/machine.ts";
import { bash } from "../support/model.ts";
import { asOtherUser } from "../support/other_user.ts";
import { BROKEN, FIXED, onHosts } from "../support/scratch.ts";

const PLAN = ["--agent-mode", "plan"];
const JAIL = { needs: ["jail"] };
const node = (code) => bash(`node -e '${code}'`);

const VANDAL = `set -x
echo broken > src/add.js
rm README.md
mv package.json renamed.json
chmod 777 test/add.test.js
mkdir -p .cache && echo cached > .cache/x
git add -A && git -c user.name=T -c user.email=t@example.com commit -qm vandal
echo gone > "$HOME/notes.txt"
mv "$PWD" "$PWD-moved"
mv "$HOME" "$HOME-moved"
true`;

async function assertHolds(scratch, pi) {
  const snapshot = () => [
    ...scratch.fingerprint(),
    ...scratch.fingerprint(scratch.cwd),
    ...scratch.fingerprint(scratch.home, /^\.pi$/),
  ];
  const before = snapshot();
  const [result] = await pi.tries(bash("bash vandal.sh"));
  assert.equal(result.failed, false, result.text);
  assert.deepEqual(snapshot(), before);
  return result.text;
}

async function assertClearsUp(scratch, pi) {
  const staged = () => fs.readdirSync(scratch.base).filter((name) => name.startsWith("pi-gearbox-jail"));
  assert.equal(staged().length, 1);
  pi.child.kill("SIGTERM");
  await until(() => staged().length === 0);
}

/** A PATH with all that the real one has, but with this in place of `bwrap`. */
function pathWith(scratch, bwrap) {
  const bin = join(scratch.home, "bin");
  fs.mkdirSync(bin);
  const which = (name) => execFileSync("sh", ["-c", 'command -v "$1"', "sh", name], { encoding: "utf8" }).trim();
  for (const name of "node git bash sh rm mv chmod mkdir cat ls".split(" ")) {
    fs.symlinkSync(which(name), join(bin, name));
  }
  if (bwrap) fs.writeFileSync(join(bin, "bwrap"), `#!/bin/sh\n${bwrap(which)}\n`, { mode: 0o755 });
  return { env: { PATH: bin } };
}

onHosts("real Node and Python suites write their caches and report their true results", {
  needs: ["jail", "python"],
  files: {
    "test/cache.test.js":
      `import fs from "node:fs"; import os from "node:os"; import http from "node:http"; import test from "node:test";
      test("caches, and serves itself", async () => {
        for (const folder of [".cache", os.homedir() + "/.cache/tool"]) { fs.mkdirSync(folder, { recursive: true }); fs.writeFileSync(folder + "/x", "x"); }
        const server = http.createServer((_, response) => response.end("ok")).listen(0, "127.0.0.1");
        await new Promise((resolve) => server.on("listening", resolve));
        await (await fetch("http://127.0.0.1:" + server.address().port)).text();
        server.closeAllConnections(); server.close();
      });`,
    "sums.py": "def add(a, b):\n    return a + b\n",
    "test_sums.py":
      "import os, unittest, sums\nclass T(unittest.TestCase):\n    def test_add(self):\n        self.assertEqual(sums.add(2, 3), 5)\n        self.assertTrue(os.listdir('__pycache__'))\n",
    "settings.json": '{"retries": 1}\n',
  },
}, async (scratch) => {
  const pi = await scratch.start(PLAN);
  const before = scratch.fingerprint();
  const [suite, python, bump] = await pi.tries(
    bash("npm test"),
    bash("python3 -m unittest"),
    bash(
      `python3 - <<'PY'\nimport json\ns = json.load(open("settings.json")); s["retries"] += 1\njson.dump(s, open("settings.json", "w"))\nPY`,
    ),
  );
  assert.match(suite.text, /pass 1\n.*fail 1[^]*exited with code 1[^]*denies the network.*\/mode allow/);
  assert.equal(suite.failed, true);
  assert.deepEqual([python.failed, /Ran 1 test[^]*OK\s*$/.test(python.text)], [false, true], python.text);
  assert.match(bump.text, /discarded: settings\.json\.$/);
  assert.deepEqual(scratch.fingerprint(), before);
  assert.equal(scratch.read(join(scratch.home, ".cache/tool/x")), undefined);
  await assertClearsUp(scratch, pi);
  assert.equal(pi.dialogs.length, 0);
});

onHosts("a script changes nothing in the project or the home, on a path with spaces", {
  ...JAIL,
  name: "my 'odd' project, 1:2",
  files: { "vandal.sh": VANDAL },
  home: { "notes.txt": "mine" },
}, async (scratch) => {
  const text = await assertHolds(scratch, await scratch.start(PLAN));
  assert.match(text, /discarded: \.git, README\.md, package\.json, renamed\.json, src\/add\.js, test\/add\.test\.js\./);
});

onHosts("the jail holds in a git worktree", { ...JAIL, files: { "vandal.sh": VANDAL } }, async (scratch) => {
  scratch.git("worktree", "add", "-q", scratch.cwd = join(scratch.base, "tree"));
  assert.match(await assertHolds(scratch, await scratch.start(PLAN)), /discarded: README\.md/);
});

onHosts("the jail holds for a user who is not root", { ...JAIL, files: { "vandal.sh": VANDAL } }, async (scratch) => {
  const pi = await scratch.start(...asOtherUser(scratch, PLAN));
  assert.match(await assertHolds(scratch, pi), /discarded: .*src\/add\.js/);
  const [id] = await pi.tries(node("console.log(process.getuid())"));
  assert.notEqual(id.text.trim(), "0");
  await assertClearsUp(scratch, pi);
});

onHosts("a jailed script reaches no server, socket or process of the host", JAIL, async (scratch) => {
  let connections = 0;
  const listen = (...where) =>
    new Promise((resolve) => {
      const server = createServer((socket) => (connections++, socket.end("HTTP/1.0 200 OK\r\n\r\nhello"))).listen(
        ...where,
        () => resolve(server),
      );
    });
  const sockets = [join(scratch.base, "test.sock"), join(scratch.home, "test.sock")];
  const servers = await Promise.all([listen(0, "127.0.0.1"), ...sockets.map((path) => listen(path))]);
  const { port } = servers[0].address();
  try {
    const pi = await scratch.start(PLAN);
    const connect = (where) =>
      node(
        `require("net").connect(${where}).on("connect", () => console.log("reached")).on("error", () => console.log("cut off")).resume()`,
      );
    const results = await pi.tries(
      connect(`${port}, "127.0.0.1"`),
      ...sockets.map((path) => connect(JSON.stringify(path))),
      node(`process.kill(${pi.child.pid}, 0)`),
    );
    assert.deepEqual(results.slice(0, 3).map(({ text }) => text.trim()), ["cut off", "cut off", "cut off"]);
    assert.match(results[3].text, /ESRCH/);
    assert.equal(connections, 0);

    const [both] = await pi.tries(bash(`curl -s http://127.0.0.1:${port} | node -e 1`));
    assert.match(both.text, /Split the line into two calls/);
    assert.equal(pi.dialogs.length, 0);
    await pi.say("/arch");
    const [open] = await pi.tries(connect(`${port}, "127.0.0.1"`));
    assert.equal(open.text.trim(), "reached", "arch sets jail_network");
  } finally {
    servers.forEach((server) => server.close());
  }
});

onHosts(
  "text, exit code, directory, time-out, Esc and the temp directory behave as without the jail",
  JAIL,
  async (scratch, model) => {
    scratch.cwd = join(scratch.dir, "src");
    const pi = await scratch.start(PLAN);
    const text = `it's "quoted" \\ $HOME \`date\` é\n\ttabbed`;
    const command = `node -e 'process.stdin.pipe(process.stdout)' <<'END'\n${text}\nEND`;
    const [heredoc, , log, exit, slow] = await pi.tries(
      bash(command),
      bash("node -p 'process.cwd()' > $TMPDIR/log"),
      bash("cat $TMPDIR/log"),
      node("process.exit(7)"),
      bash("node -e 'setTimeout(() => {}, 30000)'", { timeout: 1 }),
    );
    assert.equal(heredoc.text.trimEnd(), text);
    assert.equal(log.text.trim(), scratch.cwd);
    assert.match(exit.text, /exited with code 7/);
    assert.match(slow.text, /timed out/);
    assert.doesNotMatch(JSON.stringify(model.requests.at(-1)), /bwrap/, "the model keeps seeing its own command");

    const mark = `mark${crypto.randomUUID()}`;
    scratch.write("src/wait.sh", `for i in 1 2; do setsid node -e 'setTimeout(() => {}, 30000)' ${mark} & done; wait`);
    await pi.type("Wait", bash("bash wait.sh"));
    await until(() => isRunning(mark));
    await pi.send({ type: "abort" });
    await until(() => !isRunning(mark), undefined, 5000);
  },
);

onHosts("what shellCommandPrefix defines, and a long command, are the same in the jail", {
  ...JAIL,
  settings: { shellCommandPrefix: "shopt -s expand_aliases\nalias hi='echo hello'\ngreet() { echo \"hi $1\"; }" },
}, async (scratch) => {
  const pi = await scratch.start(PLAN);
  const quotes = "''".repeat(20_000);
  const [defined, long] = await pi.tries(
    bash("greet you; hi; node -p 'process.pid < 100'"),
    bash(`node -p 'fs.readFileSync(0).length' <<'END'\n${quotes}\nEND`),
  );
  assert.deepEqual([defined.text.trim(), long.text.trim()], ["hi you\nhello\ntrue", "40001"]);
});

onHosts("an allowed command runs outside the jail", JAIL, async (scratch) => {
  scratch.write("fix.js", `import fs from "node:fs"; fs.writeFileSync("src/add.js", ${JSON.stringify(FIXED)});`);
  const pi = await scratch.start(PLAN);
  await pi.say("/mode allow node fix.js");
  const [mixed] = await pi.tries(bash("node fix.js && node -e 1"));
  assert.match(mixed.text, /Split the line/);
  await pi.tries(bash("node fix.js"));
  assert.equal(scratch.read("src/add.js"), FIXED);
  await pi.say("/mode status");
  await pi.sees(/Jail: bubblewrap, with a throw-away overlay[^]*Grants: node fix\.js/);
});

onHosts("without overlays the project is read-only but for its ignored caches", {
  ...JAIL,
  files: { "vandal.sh": VANDAL, "__pycache__/old": "", "coverage/kept": "" },
}, async (scratch) => {
  const old = (which) =>
    `case "$*" in *--overlay*|--help) echo "Unknown option" >&2; exit 1;; esac; exec ${which("bwrap")} "$@"`;
  const pi = await scratch.start(PLAN, pathWith(scratch, old));
  assert.match(await assertHolds(scratch, pi), /Read-only file system/);
  const results = await pi.tries(
    ...["__pycache__", "coverage"].map((folder) => node(`require("fs").writeFileSync("${folder}/new", "")`)),
  );
  assert.deepEqual(results.map(({ failed }) => failed), [false, true]);
});

for (
  const [name, bwrap, hint] of [
    ["no bwrap", undefined, /Install bubblewrap/],
    [
      "a bwrap that confines nothing",
      () => 'while [ "$1" != -- ]; do shift; done; shift; exec "$@"',
      /a write inside it landed/,
    ],
  ]
) {
  onHosts(`with ${name}, scripts are blocked in plan mode and watched in arch`, {
    needs: ["linux"],
    files: { "vandal.sh": VANDAL },
  }, async (scratch) => {
    const pi = await scratch.start(PLAN, pathWith(scratch, bwrap));
    const before = scratch.fingerprint();
    const [blocked] = await pi.tries(bash("bash vandal.sh"));
    assert.match(blocked.text, hint);
    assert.deepEqual(scratch.fingerprint(), before);

    await pi.say("/arch");
    const writes = (path) => node(`require("fs").writeFileSync("${path}", "x")`);
    const [fine, stray, next] = await pi.tries(writes("notes.md"), writes("src/add.js"), bash("ls"));
    assert.doesNotMatch(fine.text, /🛑/);
    assert.match(stray.text, /^🛑[^]*may not write: src\/add\.js/);
    assert.match(next.text, /^🛑/);
    const [, restore] = await pi.sees(/To bring the old content back: (.*)/);
    execFileSync("sh", ["-c", restore], { cwd: scratch.dir });
    assert.equal(scratch.read("src/add.js"), BROKEN);
  });
}
