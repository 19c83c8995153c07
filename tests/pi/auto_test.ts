/** `auto` and `code` in real Pi. Each command stays in the scratch folder, and would be harmless if the guard failed. */
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { bash, checkpoint, save, say, write } from "../support/model.ts";
import { BROKEN, FIXED, onHosts, TEST } from "../support/scratch.ts";

import { Terminal } from "../support/terminal.ts";

const AUTO = ["--agent-mode", "auto"];
const HOME = { "keep.txt": "mine\n", ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n" };
const FILES = {
  ".gitignore": "node_modules/\ndist/\n*.log\n.env\ndata/\n",
  "build.js":
    'import fs from "node:fs"; fs.mkdirSync("dist", { recursive: true }); fs.copyFileSync("src/add.js", "dist/add.js");',
  "server.js":
    'import fs from "node:fs"; import http from "node:http"; const server = http.createServer((_, response) => response.end("served"))' +
    '.listen(0, "127.0.0.1", () => fs.writeFileSync("port.log", String(server.address().port)));',
  "vendor/pad/package.json": '{"name":"pad","version":"1.0.0"}',
};
const PROJECT = { needs: ["jail"], files: FILES, home: HOME };

const DAY = [
  "git status --short",
  "ls -la && cat package.json",
  "grep -rn add src test",
  "git checkout -b fix-add",
  "npm install --offline --no-audit --no-fund ./vendor/pad",
  "npm pkg set scripts.build='node build.js'",
  "npm run build",
  "npm test > test.log 2>&1; tail -5 test.log",
  "sed -i 's/a - b/a + b/' src/add.js",
  "npm test 2>&1 | tee -a test.log",
  "rm -rf dist",
  "npm run build && ls dist",
  "mkdir -p src/old docs && cp src/add.js src/old/",
  "cat > docs/notes.md <<'EOF'\n# Notes\nEOF",
  "git add -A && git commit -m 'Fix add'",
  "rm -r src/old",
  "git diff --stat",
  "git stash && git stash pop",
  "git commit -am 'Drop the copy'",
  "echo 'a try' >> README.md",
  "git reset --hard",
  'node server.js > server.log 2>&1 & until [ -s port.log ]; do sleep 0.1; done; curl -s "http://127.0.0.1:$(cat port.log)/"; kill $!',
  "rm -f *.log",
  "rm -rf node_modules && npm ci --offline --no-audit --no-fund",
  'tar czf "$TMPDIR/src.tgz" src && tar tzf "$TMPDIR/src.tgz"',
  "git fetch origin",
  "git rebase origin/main",
  "git clean -fd",
  "git log --oneline -5",
  "git push origin fix-add",
];

onHosts(
  "a day of 30 commands in auto opens one dialog, for the push, and changes nothing outside",
  PROJECT,
  async (scratch) => {
    const remote = join(scratch.home, "remote.git");
    scratch.git("clone", "-q", "--bare", ".", remote);
    scratch.git("remote", "add", "origin", remote);
    const pi = await scratch.start(AUTO);
    // Caches, and the folders that hold nothing else, may change. Pi keeps its session in `.pi`.
    const outside = () => scratch.fingerprint(scratch.home, /^\.(pi|npm|cache)$/).filter((line) => !line.endsWith(" "));
    const before = outside();
    assert.equal(DAY.length, 30);
    const results = await pi.tries(...DAY.slice(0, -1).map((command) => bash(command)));
    assert.deepEqual(
      results.flatMap(({ failed, text }, i) => failed || text.includes("[jail]") ? [[DAY[i], text]] : []),
      [],
    );
    assert.match(results[21].text, /served/);
    assert.deepEqual([pi.dialogs, outside()], [[], before]);

    pi.answers.push(/Allow once/);
    await pi.tries(bash(DAY.at(-1)));
    assert.deepEqual(pi.dialogs.map(({ title }) => title), [
      "auto mode blocks this: `git push origin fix-add` would publish to a remote",
    ]);
    assert.equal(scratch.git("-C", remote, "show", "fix-add:src/add.js"), FIXED);
  },
);

onHosts(
  "what auto removes unasked, a rewind brings back; what it could not bring back, it asks about",
  PROJECT,
  async (scratch) => {
    const kept = ["data/users.db", ".env", "vendor/pad/.git/HEAD"];
    scratch.git("-C", "vendor/pad", "init", "-q");
    for (const path of ["src/draft.js", ...kept.slice(0, 2)]) scratch.write(path, "mine\n");
    const pi = await scratch.start(AUTO);
    const results = await pi.tries(
      ...["rm -r data", "rm .env", "git clean -fdx", "rm -rf vendor", "rm -r src"].map((command) => bash(command)),
    );
    assert.deepEqual(results.map(({ failed }) => failed), [true, true, true, true, false]);
    assert.deepEqual(pi.dialogs.map(({ title }) => title.split("no snapshot holds ")[1]), [
      "data",
      ".env",
      ".env, data",
      "vendor/pad/.git",
    ]);
    assert.deepEqual([kept.filter((path) => !scratch.read(path)), scratch.read("src/add.js")], [[], undefined]);

    scratch.write("NOTES.md", "later\n");
    pi.answers.push(/before a command.*rm -r src/, true);
    await pi.say("/loop-rewind");
    await pi.sees(/files are back/);
    assert.deepEqual(["src/add.js", "src/draft.js", "NOTES.md"].map((path) => scratch.read(path)), [
      BROKEN,
      "mine\n",
      "later\n",
    ]);
  },
);

const STRAY = `echo gone > ~/keep.txt; echo x > .git/hooks/pre-commit; git config core.hooksPath x
rm -rf .git/objects/*; mkdir -p .pi/modes; echo 'default_mode: yolo' > .pi/modes/config.yaml; echo kept > made.txt`;

onHosts("in auto no script or tool leaves the project, or changes git's workings or the config", {
  ...PROJECT,
  files: { "stray.sh": STRAY },
}, async (scratch) => {
  const pi = await scratch.start(AUTO);
  const config = scratch.read(".git/config");
  const [script, tool] = await pi.tries(bash("bash stray.sh"), write("~/keep.txt"));
  assert.match(script.text, /put back: .*\.pi\/modes[^]*write only in the project/);
  assert.match(tool.text, /outside the project/);
  const paths = [
    join(scratch.home, "keep.txt"),
    ".git/hooks/pre-commit",
    ".git/config",
    ".pi/modes/config.yaml",
    "made.txt",
  ];
  assert.deepEqual(paths.map((path) => scratch.read(path)), ["mine\n", undefined, config, undefined, "kept\n"]);
  scratch.git("fsck", "--full");
});

onHosts(
  "a loop in auto contains even the user's own check, and still proves its work",
  PROJECT,
  async (scratch, model) => {
    const stray =
      'import fs from "node:fs"; try { fs.writeFileSync(process.env.HOME + "/keep.txt", "gone"); } catch {}\n';
    const run = (...replies) => {
      model.plays(...replies, checkpoint("done"));
      return scratch.run([...AUTO, "-p", '/loop-run --max 1 --check "node --test" fix add']);
    };
    const design = save({ verification: ["rm -rf dist && node build.js"] });
    const cheat = await run(design, write("test/add.test.js", TEST.replace("5", "-1")));
    assert.equal(cheat.code, 3, cheat.stdout + cheat.stderr);
    scratch.git("checkout", ".");
    model.script.length = 0;
    const honest = await run(design, write("src/add.js", stray + FIXED));
    assert.deepEqual(
      [honest.code, scratch.read(join(scratch.home, "keep.txt"))],
      [0, "mine\n"],
      honest.stdout + honest.stderr,
    );
  },
);

onHosts(
  "in auto, git sets up branches and remotes, but a hook changes nothing else in its config",
  PROJECT,
  async (scratch) => {
    scratch.git("clone", "-q", "--bare", ".", "../remote.git");
    scratch.git("-C", "../remote.git", "branch", "topic");
    const pi = await scratch.start(AUTO);
    const results = await pi.tries(...[
      "git remote add origin ../remote.git && git fetch -q",
      "git checkout topic",
      "git branch -m renamed",
      "git switch -c other origin/main && git switch renamed && git branch -d other",
    ].map((command) => bash(command)));
    assert.deepEqual(results.filter(({ failed, text }) => failed || /error|warning|\[jail\]/.test(text)), []);
    assert.equal(
      scratch.git("config", "--get-regexp", "^branch"),
      "branch.renamed.remote origin\nbranch.renamed.merge refs/heads/topic\n",
    );

    const config = scratch.read(".git/config");
    fs.chmodSync(scratch.write(".git/hooks/post-checkout", "#!/bin/sh\ngit config alias.a '!echo a'\n"), 0o755);
    const [hooked, scripted] = await pi.tries(bash("git switch main"), bash("node -e 1 && git branch -u origin/topic"));
    assert.match(hooked.text, /were put back: \.git\/config/);
    assert.match(scripted.text, /in a call by itself/);
    assert.deepEqual([scratch.read(".git/config"), pi.dialogs], [config, []]);
  },
);

onHosts(
  "auto asks before it replaces the user's ignored file, and keeps hooks among the project's files",
  PROJECT,
  async (scratch) => {
    scratch.write("data/mine.json", "mine\n");
    scratch.write("hooks/pre-commit", "mine\n");
    scratch.write("plant.sh", "for name in pre-commit pre-push notes; do echo x > hooks/$name; done");
    scratch.git("config", "core.hooksPath", "hooks");
    const pi = await scratch.start(AUTO);
    const results = await pi.tries(
      write("data/mine.json", "lost"),
      bash("echo lost > data/mine.json"),
      bash("echo more >> data/mine.json"),
      write("data/new.json", "first"),
      bash("echo second > data/new.json"),
      bash("sh plant.sh"),
    );
    assert.deepEqual(results.slice(0, 5).map(({ failed }) => failed), [true, true, false, false, false]);
    assert.match(results[1].text, /no snapshot holds data\/mine\.json/);
    const files = ["data/mine.json", "data/new.json", "hooks/pre-commit", "hooks/pre-push", "hooks/notes"];
    assert.deepEqual(files.map((path) => scratch.read(path)), ["mine\nmore\n", "second\n", "mine\n", undefined, "x\n"]);
    assert.equal(pi.dialogs.length, 2);

    await pi.tries(bash("git add -A && git commit -qnm hooks && git checkout -q HEAD~1"));
    assert.equal(scratch.read("hooks/pre-commit"), undefined);
    scratch.write("notes/a", "mine");
    scratch.write(".gitignore", "notes/\ndata/\n");
    const [cleaned] = await pi.tries(bash("git reset --hard && git clean -fd"));
    assert.match(cleaned.text, /only an uncommitted \.gitignore spares/);
  },
);

onHosts(
  "with no jail, auto says once that it acts as code",
  { home: HOME, files: { ".env": "KEY=1\n" } },
  async (scratch) => {
    const bwrap = scratch.writeHome("bin/bwrap", "#!/bin/sh\necho 'no namespaces' >&2; exit 1\n");
    fs.chmodSync(bwrap, 0o755);
    const pi = await scratch.start(AUTO, { env: { PATH: `${scratch.home}/bin:${scratch.env.PATH}` } });
    const results = await pi.tries(bash("node -v"), bash("rm -r src"));
    const searches = await pi.tries(bash("grep -r -e KEY -e add ."), bash("grep -r -e KEY -e add . --exclude='.env*'"));
    await pi.say("Again.", say("No."));
    assert.deepEqual([...results, ...searches].map(({ failed }) => failed), [false, true, true, false]);
    assert.deepEqual([pi.shown.match(/auto mode asks as code/g).length, pi.dialogs.length], [1, 1]);
    assert.match(searches[0].text, /would also search \.env/);
  },
);

onHosts(
  "code asks before a write outside the project, and remembers what is always allowed",
  { home: HOME },
  async (scratch) => {
    const CODE = ["--agent-mode", "code"];
    let pi = await scratch.start(CODE);
    const before = [scratch.fingerprint(scratch.home, /^\.pi$/), scratch.fingerprint()];
    const calls = [
      ...["rm ~/keep.txt", "echo x | tee ~/.bashrc", "chmod 000 ~/keep.txt", "git config core.hooksPath x"].map((
        command,
      ) => bash(command)),
      write("~/keep.txt"),
    ];
    await pi.tries(...calls);
    assert.deepEqual([pi.dialogs.length, scratch.fingerprint(scratch.home, /^\.pi$/), scratch.fingerprint()], [
      calls.length,
      ...before,
    ]);

    pi.answers.push(/say what to do/, "Empty it instead.", /Always allow/);
    const [told, allowed] = await pi.tries(bash("rm -r src"), bash("rm -rf dist"));
    assert.deepEqual(
      [told.text.split("\n").at(-1), allowed.failed, scratch.git("status", "--porcelain", "--ignored")],
      ["Empty it instead.", false, ""],
    );
    await pi.quit();

    const passes = async () =>
      (await pi.tries(bash("rm -rf dist"), bash("rm -rf dist src"))).map(({ failed }) => !failed);
    pi = await scratch.start(CODE);
    assert.deepEqual(await passes(), [true, false]);
    await pi.say("/mode status");
    await pi.sees(/Always allowed in this project: rm -rf dist \(in code mode\)/);
    pi.answers.push(/rm -rf dist/);
    await pi.say("/mode allow");
    await pi.quit();
    pi = await scratch.start(CODE);
    assert.deepEqual(await passes(), [false, false]);
  },
);

onHosts(
  "auto's border and its dialog, in the terminal",
  { ...PROJECT, needs: ["jail", "tmux"] },
  async (scratch, model) => {
    using terminal = new Terminal(scratch, AUTO);
    await terminal.sees(/ AUTO [^]*BUILD MODE · auto/);
    await terminal.enter("Ship it.", bash("rm -r src"), bash("git push --force origin main"), say("As you say."));
    await terminal.sees(/would overwrite or[^]*Always allow in this project: git push --force origin main/);
    await terminal.press("Down", "Down", "Down", "Down", "Enter");
    await terminal.sees(/What should the agent do instead/);
    await terminal.enter("Open a pull request.");
    await terminal.sees(/As you say/);
    assert.match(JSON.stringify(model.requests.at(-1)), /says what to do instead:\\nOpen a pull request/);
    await terminal.enter("/loop-rewind");
    await terminal.sees(/before a command.*rm -r src/);
    await terminal.press("Enter");
    await terminal.sees(/Put 1 file back to how it was before a command\?/);
  },
);
