/** What `auto` and `code` ask about, and what a snapshot has to hold. */
import assert from "node:assert/strict";
import { isAgents, replacedBy, withIgnored } from "../../core/guard/stakes.ts";
import { judgeUsersCheck } from "../../core/guard/command_verdict.ts";
import { strictest } from "../../core/guard/verdict.ts";
import { callOf, judge, NO_JAIL, rulesFor, verdictOn } from "../support/verdicts.ts";
import { JAIL, World, writing } from "../support/world.ts";

const HELD = { top: "/project", ignored: [], leftOut: [], repositories: [] };

function table(rows, options) {
  const found = rows.map(([call]) => [call, ["code", "auto"].map((mode) => judge(mode, call, options)).join(" ")]);
  assert.deepEqual(found, rows);
}

Deno.test("auto asks only for what cannot be taken back, and code also for what leaves the project", () => {
  table([
    ["ls", "allow contained"],
    ["rg x", "read contained"],
    ["lsof -i :3000", "allow allow"],
    ["lsof -i :3000; npm test", "allow contained"],
    ["npm test > out.log", "block contained"],
    ["git commit -am x", "allow contained"],
    ["npm ci", "block contained"],
    ["node server.js & kill $!", "block contained"],
    ["rm a.ts", "allow snapshot"],
    ["mv a.ts b.ts", "allow contained"],
    ["cp .env.example .env", "allow snapshot"],
    [writing(".env"), "allow snapshot"],
    [writing("/tmp/.env"), "allow allow"],
    ["rm -r src", "block snapshot"],
    ["rm -r src /tmp/x", "block snapshot"],
    ["git reset --hard", "block snapshot"],
    ["git clean -fdx", "block snapshot"],
    ["rm -rf ~/.cache/x", "block contained"],
    ["touch ~/.cache/x", "block contained"],
    [writing("/home/user/.cache/x"), "block allow"],
    [writing("/tmp/x"), "allow allow"],
    ...[
      "rm ~/keep.txt",
      "rm -r src ~/keep",
      "tee ~/.bashrc",
      "echo x > ~/.bashrc",
      "chmod -R 000 ~",
      "git config core.hooksPath x",
      "git -C ~/other commit -m x",
      "git -C ~/other reset --hard",
      "git push",
      "rm -r /tmp",
      "git branch -D x",
      "sudo ls",
      "npm i -g x",
      "kill 123",
      'rm -r "$x"',
      "psql -c 'drop table a'",
      writing("/home/user/a.md"),
    ].map((call) => [call, "block block"]),
    ["rm -r .git/objects", "final final"],
  ]);
  table([["rm -r src", "block block"], ["npm test", "allow allow"], ["rg x", "allow allow"], [
    "echo x > a",
    "block block",
  ]], { jail: NO_JAIL });
});

Deno.test("a block names the real risk", () => {
  const faults = [
    "rm -r src b",
    "git push",
    "git push -f",
    "git reset --hard",
    "npm i -g x",
    "rm ~/a",
    "echo > a",
    "echo > ~/a",
  ].map((command) => verdictOn("code", command).fault.replace(/^`.*` /, ""));
  assert.deepEqual(faults, [
    "would remove or overwrite src, b",
    "would publish to a remote",
    "would overwrite or delete what a remote has",
    "would discard uncommitted changes",
    "would change packages outside the project",
    "would change /home/user/a, which is outside the project",
    "would change a",
    "would change /home/user/a, which is outside the project",
  ]);
  assert.equal(verdictOn("arch", writing("a.ts")).fault, "write would change a.ts");
  assert.match(verdictOn("plan", "git commit").reason, /would change files. Put the change in your plan/);
});

Deno.test("what is allowed leaves the jail, and takes no script or removal along", () => {
  const config = "auto:\n  allow_commands: [git push, make deploy]\n";
  const grants = [{ kind: "path", words: ["/home/user/a"] }, { kind: "path", words: ["/project/.env"] }];
  const rows = [
    ["git commit -m x && git push", "allow"],
    ["make deploy", "allow"],
    ["npm test && git push", "split"],
    ["npm ci && git push", "split"],
    ["npx prettier --write a && git push", "split"],
    ["rm a && git push", "split"],
    ["touch ~/a", "allow"],
    [writing(".env"), "allow"],
    ["touch a ~/a", "allow"],
    ["touch ~/a ~/b", "block"],
  ];
  assert.deepEqual(rows.map(([command]) => [command, judge("auto", command, { config, grants })]), rows);
});

Deno.test("a rule allows a destructive form only if it spells it out", () => {
  const rows = [
    ["git", "git commit -m x", "git push¦git reset --hard"],
    ["git push", "git push¦git push origin main", "git push --force¦git push origin +main¦git push $x¦sudo git push"],
    ["git push --force", "git push --force origin main", "git push --force --delete origin x"],
    ["rm -rf dist", "rm -rf dist¦rm -rf dist -v", "rm -rf dist src¦rm -rf dist $x¦rm -rf src"],
    ["rm -rf", "rm -rf dist src", "rm -r dist"],
    ["rm", "rm ~/a", "rm -r a"],
    ["npm install", "npm install x", "npm install -g x"],
  ];
  for (const [rule, allowed, refused] of rows) {
    for (
      const rules of [{ config: `code:\n  allow_commands: [${rule}]` }, {
        grants: [{ kind: "words", words: rule.split(" ") }],
      }]
    ) {
      const passing = `${allowed}¦${refused}`.split("¦").filter((command) => judge("code", command, rules) === "allow");
      assert.deepEqual(passing, allowed.split("¦"), rule);
    }
  }
  const others = [{ kind: "tool", words: ["touch"] }, { kind: "words", words: [] }];
  assert.equal(judge("plan", "touch a", { grants: others }), "block");
});

Deno.test("the grant that a dialog offers is the narrowest that helps", () => {
  const grants = ["git tag v1", "git -C a tag v1", "touch a", "touch $a", "git push", "echo > a", "echo > $a"].map((
    command,
  ) => verdictOn("plan", command).grant);
  assert.deepEqual(grants.map((grant) => grant && `${grant.kind} ${grant.words.join(" ")}`), [
    "subcommand git tag",
    "command git -C a tag v1",
    "command touch a",
    undefined,
    "command git push",
    "path /project/a",
    undefined,
  ]);
  assert.equal(verdictOn("plan", "npm run build", { jail: NO_JAIL }).grant.kind, "command");
});

Deno.test("a destructive command runs only if the snapshot holds its targets, but for build output", () => {
  const loss = (command, lacks) => verdictOn("auto", command, { secured: { ...HELD, ...lacks } }).fault?.split(": ")[1];
  const ignored = ["/project/dist", "/project/src/.env", "/project/src/a.log", "/project/data"];
  const rows = [
    ["rm -r lib", { ignored }, undefined],
    ["rm -rf dist dist/a src/a.log", { ignored }, undefined],
    ["rm -r src", { ignored }, "no snapshot holds src/.env"],
    ["rm src/.env", { ignored }, "no snapshot holds src/.env"],
    [writing("src/.env"), { ignored }, "no snapshot holds src/.env"],
    [writing(".env"), { ignored }, undefined],
    ["rm -r data/old", { ignored }, "no snapshot holds data/old"],
    ["rm -r d*", { ignored }, "no snapshot holds data"],
    ["rm -r lib && rm -r data", { ignored }, "no snapshot holds data"],
    ["git reset --hard", { ignored, repositories: ["/project/.git"] }, undefined],
    ["git clean -fdx", { ignored }, "no snapshot holds src/.env, data"],
    ["git clean -fdx", { repositories: ["/project/.git"] }, undefined],
    ["cd src && git reset --hard", { leftOut: ["/project/dist/big"] }, "no snapshot holds dist/big"],
    ["rm -r vendor", { repositories: ["/project/vendor/x/.git"] }, "no snapshot holds vendor/x/.git"],
    ["rm -r src", { top: "/project/web" }, "no snapshot holds src"],
    ["rm -r src", { error: "no room" }, "no snapshot could be taken first (no room)"],
  ];
  assert.deepEqual(rows.map(([command, lacks]) => [command, lacks, loss(command, lacks)]), rows);
});

Deno.test("in auto, to replace an ignored file asks, unless it is build output", () => {
  const asks = (given, mode = "auto") => {
    const call = callOf(given);
    const marked = withIgnored(call, replacedBy(call, rulesFor(mode)).filter((path) => !path.endsWith(".ts")));
    return judge(mode, marked, { secured: { ...HELD, ignored: ["/project/data", "/project/a.ts"] } }) === "block";
  };
  const replacing = [
    writing("data/a"),
    ..."echo > data/a¦cp a data/a¦mv data/a b¦npm test | tee data/a¦sed -i s/a/b/ data/a".split("¦"),
  ];
  const keeping = [
    ...["edit", "apply_patch"].map((tool) => ({ ...writing("data/a"), tool })),
    ...["data/a.log", "a.ts", "b"].map((path) => writing(path)),
    ..."echo >> data/a¦ls 2>>data/a¦ls | tee -a data/a¦touch data/a¦chmod +x data/a¦cp data/a b¦cp -n a data/a¦gzip -k data/a¦echo > a.ts"
      .split("¦"),
  ];
  assert.deepEqual([...replacing, ...keeping].filter((call) => asks(call)), replacing);
  assert.deepEqual(
    ["code", "auto"].map((mode) => replacedBy(callOf("cp a b; cp a /tmp/b; cp a ~/b; cp a dist/b"), rulesFor(mode))),
    [[], ["/project/b"]],
  );
});

Deno.test("a file is the agent's only if it was made and last changed during its calls", () => {
  const calls = [{ from: 100, to: 200 }, { from: 500, to: 600 }];
  const files = [[90, 600.5], [150, 150], [89, 150], [150, 300], [150, 601], [0, 150]];
  assert.deepEqual(files.filter((times) => isAgents(times, calls)), files.slice(0, 2));
});

Deno.test("an ignored file is at stake also if an earlier part of the line moves it, or stops ignoring it", () => {
  const secured = { ...HELD, ignored: ["/project/data"] };
  const verdicts = (lines, more) =>
    lines.map((line) => judge("auto", line, { secured: { ...secured, ...more } })).join();
  assert.equal(
    verdicts([
      "mv data old && rm -r old",
      "mv src old && rm -r old",
      "rm -r old && mv data old",
      "cp -r data old; rm -r old",
      "mv /tmp/a old; rm -r old",
    ]),
    "block,contained,contained,contained,contained",
  );
  const cleaning = [
    "git reset --hard && git clean -fd",
    "git stash; git clean -f",
    "git status; git clean -f",
    "git clean -f; git reset --hard",
  ];
  assert.deepEqual([verdicts(cleaning, { hasNewRules: true }), verdicts(cleaning)], [
    "split,split,contained,contained",
    "contained,contained,contained,contained",
  ]);
  assert.deepEqual(
    ["chmod 600 .env", "cp -n a .env", "echo A=1 >> .env"].map((line) => judge("auto", line)),
    Array(3).fill("contained"),
  );
});

Deno.test("a user's check is contained in auto, and never refused", () => {
  const kind = (mode, command, jail = JAIL) => {
    const rules = rulesFor(mode, { config: "auto:\n  allow_commands: make" });
    const verdict = judgeUsersCheck(callOf(command).command, rules, jail);
    return verdict.kind ?? verdict.type;
  };
  assert.deepEqual([
    kind("auto", "git push"),
    kind("auto", "ls; make"),
    kind("auto", "ls", NO_JAIL),
    kind("code", "rm -r a"),
  ], ["contained", "allow", "allow", "allow"]);
});

Deno.test("of a parent's and a child's verdicts the stricter holds", () => {
  const jail = (more) => ({ type: "jail", network: true, ...more });
  const order = [
    { type: "allow" },
    { type: "allow", stakes: [] },
    jail({ kind: "contained" }),
    jail({ kind: "contained", stakes: [] }),
    jail({ kind: "read" }),
    jail(),
    jail({ network: false }),
    { type: "block" },
  ];
  for (let i = 1; i < order.length; i++) {
    assert.deepEqual([strictest([order[i], order[i - 1]]), strictest([order[i - 1], order[i]])], [order[i], order[i]]);
  }
  const watched = (verdict) => strictest([{ type: "watch" }, verdict]);
  assert.deepEqual([watched(order[0]), watched(order[2]), watched(order[4])], [{ type: "watch" }, order[6], order[4]]);
});

function inAuto(jail = JAIL) {
  const world = new World({ flag: "auto" });
  world.request();
  world.send({ type: "jail_probed", jail });
  return world;
}

Deno.test("a destructive command waits for its snapshot, which is a point of the agent's", () => {
  const world = inAuto();
  assert.equal(world.last("hand_over").to, "agent");
  const [effect] = world.call(callOf("rm -r src"));
  assert.deepEqual([effect.paths, effect.point], [["/project/src"], {
    moment: "before a command",
    about: "rm -r src",
  }]);
  const answer = (secured, id = world.last("secure_files").id) => world.send({ type: "files_secured", id, secured });
  assert.deepEqual(answer(HELD, "other"), []);
  assert.deepEqual(answer(HELD)[0].verdict, { type: "jail", kind: "contained", network: true });
  assert.deepEqual(answer(HELD), [], "it is answered once");

  world.call(callOf("rm -r src"));
  answer({ error: "no room" });
  assert.match(world.dialogs[0].title, /cannot be taken back/);
  assert.deepEqual(world.pick(/once/)[0].verdict, { type: "allow" });

  const [{ id }] = world.ask({
    type: "tool_called",
    call: callOf("rm -r dist"),
    check: { command: "", guarded: true },
  });
  assert.equal(world.last("secure_files").point, undefined);
  world.call(callOf("rm -r src"));
  assert.deepEqual(world.finish("", "aborted").flatMap(({ verdict }) => verdict?.reason ?? []), [
    "The turn has ended.",
  ]);
  assert.deepEqual([answer(HELD), answer(HELD, id)[0].verdict.kind], [[], "contained"]);
});

Deno.test("with no jail, auto says once that it acts as code", () => {
  const world = new World();
  world.request();
  assert.equal(world.last("probe_jail"), undefined);
  world.command("/mode auto");
  assert.ok(world.last("probe_jail"));
  world.send({ type: "jail_probed", jail: NO_JAIL });
  for (const name of ["code", "auto"]) world.command(`/mode ${name}`);
  assert.deepEqual(world.shown.match(/.*no jail.*/g), [
    "There is no jail on this machine, so auto mode asks as code mode does. bubblewrap is missing.",
  ]);
  assert.equal(inAuto().shown, "");
});

Deno.test("what is always allowed holds in a later session and in that mode, until it is taken back", () => {
  const first = new World({ flag: "code" });
  first.request();
  first.call(callOf("git push"));
  first.pick(/Always allow in this project: git push$/);
  const { grant, kept } = first.last("keep_grant");
  assert.deepEqual([kept, first.last("verdict").verdict, first.history.filter(({ data }) => data.type === "grant")], [
    true,
    { type: "allow" },
    [],
  ]);

  const other = { ...grant, words: ["npm", "ci"] };
  const later = new World({ flag: "code", grants: [grant, other] });
  const passes = (command) =>
    later.call(callOf(command)).some(({ verdict }) => verdict?.type === "allow") || void later.pick(/Block$/);
  assert.deepEqual([passes("git push"), passes("git push -f")], [true, undefined]);
  later.command("/mode allow");
  later.pick(/git push \(in code mode\)/);
  assert.deepEqual([later.last("keep_grant").kept, passes("git push"), passes("npm ci")], [false, undefined, true]);
  later.command("/mode plan");
  assert.equal(passes("npm ci"), undefined);

  const unseen = new World({ hasUI: false, grants: [grant] });
  unseen.command("/mode allow");
  assert.equal(unseen.shown, "Always allowed in this project.\ngit push (in code mode)");
});

Deno.test("a block can tell the agent what to do instead", () => {
  const world = new World({ flag: "code" });
  world.request();
  const reasons = [" Open a pull request. ", undefined].map((text) => {
    world.call(callOf("git push"));
    world.pick(/say what to do/);
    return world.pick(text)[0].verdict.reason;
  });
  assert.equal(reasons[0], "The user blocked this call, and says what to do instead:\nOpen a pull request.");
  assert.match(reasons[1], /^Blocked in code mode/);
});

Deno.test("a jail that denies little is named only when it stood in the way, and its names stay text", () => {
  const note = (jailed, output) =>
    inAuto().ask({ type: "tool_finished", call: { tool: "bash" }, failed: true, jailed, output })[0].after;
  const contained = { kind: "contained", discarded: [] };
  assert.equal(note(contained, "1 test failed"), undefined);
  assert.match(note(contained, "touch: Read-only file system"), /^\[jail\] .* write only in the project/);
  assert.match(note({ kind: "read", discarded: [] }, "EROFS"), /write only in the temp directory/);
  assert.equal(
    note({ ...contained, discarded: ["a\u202eb\nc"] }),
    "[jail] These are protected, and were put back: ab c.",
  );
});
