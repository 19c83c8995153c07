/** What the user is asked about a config, what holds until they answer, and what is recorded. */
import assert from "node:assert/strict";
import { findNamedLoop } from "../../core/loop/blueprint_file.ts";
import { readRecord, writeRecord } from "../../core/modes/record.ts";
import { readSources } from "../../core/modes/sources.ts";
import { BUILTIN_CONFIG } from "../../mod.ts";
import { PLAN, SITE, World } from "../support/world.ts";

const source = (kind, folder) => (text, more) => (
  { folder, files: text ? [{ kind, path: `${folder}/config.yaml`, text }] : [], ...more }
);
const [home, project] = [source("user", "/home/user"), source("project", "/project")];
const ACCEPTED = { accepted: true };
const read = (found, trusted = found, more) =>
  readSources(BUILTIN_CONFIG, { cwd: "/project", found, trusted, ...more });
const configOf = (world) => world.state.modes.config;
const policy = (world) => configOf(world).modes.find(({ mode }) => mode === "plan").bash_policy;

function started(found, trusted, setup) {
  const world = new World();
  world.effects.length = 0;
  const whole = { ...SITE, hasUI: true, isChild: false, ceilings: [], ...setup };
  world.send({ type: "session_started", setup: whole, read: read(found, trusted), history: [], model: {} });
  return world;
}

const edit = (world, found, asked = false) =>
  world.send({ type: "config_read", read: read(found, configOf(world).sources), asked });

Deno.test("a project's limits are in force with no question, at the start and when they are added", () => {
  const limits = "default_mode: review\ndeny_commands: b\nreview: {writable_paths: [], prompt_suffix: Look.}\n";
  const world = started([home(), project(limits)]);
  assert.deepEqual([world.mode, configOf(world).deny_commands], ["review", ["b"]]);
  edit(world, [
    home(),
    project(`${limits.replace(": b", ": [a, b]")}code: {deny_commands: c}\nlook: {enabled_tools: read}`),
  ]);
  assert.deepEqual([world.dialogs, configOf(world).deny_commands], [[], ["a", "b"]]);
});

Deno.test("a limit that a project drops holds until the user agrees, and one that it adds holds at once", () => {
  const world = started([home(), project("deny_commands: a")]);
  edit(world, [home(), project("deny_commands: b")]);
  assert.equal(world.dialogs[0].message, 'deny_commands: ["a","b"] → ["b"]\nThe agent may have made this edit.');
  assert.deepEqual(configOf(world).deny_commands, ["a", "b"]);
  world.pick(true);
  assert.deepEqual(configOf(world).deny_commands, ["b"]);
});

Deno.test("checks and modes that write are in force once accepted, in a dialog that shows the files", () => {
  const text = "checks: [make lint]\nteam: {allow_commands: rm, model: big}\nplan: {prompt_suffix: Obey.}";
  const world = started([home(), project(text)]);
  const [{ title, choices }] = world.dialogs;
  assert.deepEqual(choices, ["Not now", "Accept"]);
  assert.deepEqual(title.replace(/(?<=prompt_suffix: )".*" →/, "… →").split("\n"), [
    "Accept this project's config?",
    "config.yaml",
    ...text.split("\n").map((line) => `│ ${line}`),
    "",
    "Its limits hold already. Accepting also changes this:",
    'checks: [] → ["make lint"]',
    'plan.prompt_suffix: … → "Obey."',
    'team: a new mode, with bash_policy "non_destructive", allow_commands ["rm"], model "big"',
    "Checks run as your own commands, outside the guard.",
  ]);
  assert.deepEqual([configOf(world).checks, configOf(world).modes], [undefined, BUILTIN_CONFIG.modes]);
  world.pick(/Accept/);
  assert.deepEqual([configOf(world).checks, configOf(world).unaccepted_checks], [["make lint"], undefined]);
  assert.deepEqual(world.last("accept_config").sources, [project(text)]);
  assert.deepEqual(started([home(), project(text, ACCEPTED)]).dialogs, []);
});

Deno.test("a project's config that is refused, or that nobody can be asked about, is not in force, and a loop says so", () => {
  for (const hasUI of [true, false]) {
    const world = started([home(), project("checks: [make lint]")], undefined, { hasUI });
    if (hasUI) world.pick(/Not now/);
    assert.match(
      world.shown,
      hasUI ? /stays out of force/ : /\(config\.yaml\) has not been accepted.*\nchecks: \[\] →/,
    );
    world.command("/loop-run x");
    assert.match(world.shown, /checks wait for your acceptance, and are not run: make lint\./);
    assert.match(world.shown, hasUI ? /them, run \/mode reload/ : /them, start a session in a terminal/);
    assert.deepEqual([world.last("vet_checks").checks, world.last("accept_config")], [[], undefined]);
  }
});

Deno.test("what was accepted stays in force until what replaces it is accepted", () => {
  const world = started([home(), project("checks: [a, b]", ACCEPTED)]);
  edit(world, [home("ask: {status: Q}"), project("checks: [a, b]")]);
  assert.deepEqual(world.dialogs, []);
  edit(world, [home(), project("checks: [c]\ndeny_commands: x")]);
  assert.match(
    world.dialogs[0].title,
    /checks: \["a","b"\] → \["c"\]\n.*\nThe files have changed since you accepted/,
  );
  world.pick(/Not now/);
  const { checks, unaccepted_checks, deny_commands } = configOf(world);
  assert.deepEqual([checks, unaccepted_checks, deny_commands], [["a", "b"], ["c"], ["x"]]);
  edit(world, [home(), project("deny_commands: x")]);
  assert.match(world.dialogs[1].message, /^checks: \["a","b"\] → \[\]/);
  assert.deepEqual(configOf(world).checks, ["a", "b"]);
});

Deno.test("only the folder that changed is asked about, and a check runs in the folder of its config", () => {
  const inner = source("project", "/project/a/b");
  const found = [home("checks: own"), project("checks: make", ACCEPTED), inner("checks: lint")];
  const { config, offer } = read(found, found, { cwd: "/project/a/b" });
  assert.deepEqual([config.checks, offer.config.checks], [["own", "cd ../.. && make"], [
    "own",
    "cd ../.. && make",
    "lint",
  ]]);
  assert.deepEqual(offer.sources, [found[2]]);
  assert.doesNotMatch(
    started([home(), project("checks: a", ACCEPTED), inner("x: {}")]).dialogs[0].title,
    /have changed/,
  );
});

Deno.test("every loop runs the project's checks as the user's own, once each, and as they are at each start", () => {
  const world = started([home(), project("checks: [npm test, lint, mine]", ACCEPTED)]);
  world.command("/loop-run --check mine x");
  world.design({ verification: ["npm test", "theirs"] });
  const checks = () => world.last("run_checks").checks.map(({ command, guarded }) => `${command}${guarded ? "?" : ""}`);
  assert.deepEqual(checks(), ["npm test", "theirs?", "mine", "lint"]);
  assert.doesNotMatch(world.shown, /acceptance/);
  world.command("/loop-stop");
  world.finish("", "aborted");
  world.send({ type: "config_read", read: read([home(), project("checks: other", ACCEPTED)]), asked: true });
  world.command("/loop-start");
  assert.deepEqual(world.last("vet_checks").checks.map(({ command }) => command), [
    "npm test",
    "theirs",
    "mine",
    "other",
  ]);
});

Deno.test("a checked build runs the project's checks, or says that they wait", () => {
  for (const more of [ACCEPTED, {}]) {
    const world = started([home(), project("checks: [npm test, lint]", more)]);
    if (!more.accepted) world.pick(undefined);
    world.command("/plan");
    world.request();
    world.tool("plan", { ...PLAN, steps: ["One"] });
    world.finish();
    world.command("/build");
    world.request();
    world.tool("plan", { action: "step", step: 1 });
    world.finish();
    const { checks, plan } = world.last("check_build");
    assert.deepEqual(checks.map(({ command }) => command), more.accepted ? ["npm test", "lint"] : ["npm test"]);
    world.send({ type: "build_checked", plan });
    assert.doesNotMatch(world.shown, /acceptance/);
    world.send({ type: "build_checked", plan: plan + 1, build: {} });
    assert.equal(/acceptance/.test(world.shown), !more.accepted);
  }
});

Deno.test("a held change is asked about at a start and at a reload, and its project only afterwards", () => {
  const [found, held] = [[home("plan: {bash_policy: off}"), project("checks: a")], [home(), project("checks: a")]];
  const world = started(found, held);
  world.pick(false);
  edit(world, found, true);
  assert.deepEqual([policy(world), world.last("keep_config").sources], ["strict_readonly", held]);
  world.pick(true);
  assert.deepEqual([policy(world), world.last("keep_config").sources], ["off", found]);
  assert.deepEqual(world.dialogs.map(({ title }) => title.split(" ")[0]), ["Apply", "Apply", "Accept"]);
  const alone = started(found, held, { hasUI: false });
  assert.deepEqual([policy(alone), alone.dialogs], ["strict_readonly", []]);
  assert.match(alone.shown, /it is not applied\.\nplan\.bash_policy: "strict_readonly" → "off"/);
});

Deno.test("the question lists every change, and the user's own new limit waits for it too", () => {
  const many = Array.from({ length: 20 }, (_, i) => `m${i}: {writable_paths: []}`).join("\n");
  const world = started([home("old: {}")]);
  edit(world, [home(`${many}\ndeny_commands: a`)]);
  const lines = world.dialogs[0].message.split("\n");
  assert.deepEqual([lines.length, lines[1], lines.at(-2)], [
    23,
    'm0: a new mode, with bash_policy "strict_readonly", writable_paths []',
    "old: this mode is removed",
  ]);
  assert.deepEqual(configOf(world).deny_commands, []);
});

Deno.test("with a fault, the last good config stays, with the limits of the faulty file added", () => {
  const good = [home("plan: {bash_policy: off}\ndeny_commands: a"), project("checks: c", ACCEPTED)];
  const found = [home("deny_commands: b\nauto_mode_switch: true\nask: 3"), project("checks: d")];
  const world = started(good);
  world.send({ type: "config_read", read: read(found, found, { lastGood: good }), asked: true });
  const { deny_commands, auto_mode_switch, checks } = configOf(world);
  assert.deepEqual([policy(world), deny_commands, auto_mode_switch, checks], ["off", ["a", "b"], false, ["c"]]);
  const restarted = started(found, good);
  assert.deepEqual([restarted.mode, configOf(restarted).deny_commands, restarted.dialogs], ["ask", ["a", "b"], []]);
});

Deno.test("a record that cannot be read widens nothing", () => {
  const stored = home("a: {}");
  assert.deepEqual(readRecord(writeRecord(stored), "/home/user", "r"), stored);
  const texts = [
    "",
    "{",
    writeRecord(stored).replace('"v":1', '"v":2'),
    writeRecord(project("a")),
    '{"v":1,"source":{}}',
  ];
  for (const text of texts) assert.deepEqual(readRecord(text, "/home/user", "r"), home("", { lost: "r" }), text);
  const world = started([home("plan: {bash_policy: off}\ndeny_commands: a")], [home("", { lost: "r" })]);
  assert.deepEqual([world.mode, policy(world), configOf(world).deny_commands], ["ask", "strict_readonly", ["a"]]);
  assert.match(world.dialogs[0].message, /^r: this record of your last config cannot be read\.\nplan\.bash_policy/);
  assert.equal(started([home()], [home("", { lost: "r" })]).dialogs.length, 1);
});

Deno.test("the config in force is recorded when the agent starts, and again when all is at rest", () => {
  const world = started([home()]);
  world.request();
  world.request();
  world.finish();
  world.command("/loop-run x");
  world.design();
  const kept = world.effects.filter(({ type }) => type === "keep_config");
  assert.deepEqual(kept.map(({ running }) => running), [false, true, false, true]);
});

Deno.test("a session that has lost a line opens in ask and says why, unless a later mode is known", () => {
  const left = (mode) => ({ type: "stored", data: { v: 2, type: "mode", mode } });
  const opens = (...history) => {
    const world = new World({ history });
    return [world.mode, /line of this session's file is damaged/.test(world.shown)];
  };
  const gap = { type: "gap" };
  assert.deepEqual(opens(gap, { type: "prompt" }), ["ask", true]);
  assert.deepEqual(opens(left("yolo"), gap), ["ask", true]);
  assert.deepEqual(opens(gap, left("code")), ["code", false]);
  assert.deepEqual(opens(left("yolo"), { type: "stored", data: 3 }), ["ask", false]);
});

Deno.test("findNamedLoop: the nearest file of that name, or an error that names what is there", () => {
  const folders = [{ path: "loops", names: ["green.yml", "Lint.yaml", "notes.md"] }, {
    path: "../loops",
    names: ["green.yaml", "lint.yaml", "Docs.yaml"],
  }];
  assert.deepEqual(["green", "lint", "docs", "green.yaml"].map((name) => findNamedLoop(name, folders).path), [
    "loops/green.yml",
    "../loops/lint.yaml",
    "../loops/Docs.yaml",
    "loops/green.yml",
  ]);
  assert.match(
    findNamedLoop("gren", folders).fault,
    /^There is no file gren\. The loops in loops or \.\.\/loops are Lint, green, Docs, lint\. Did you mean green\?/,
  );
  assert.match(findNamedLoop("x", [{ path: "loops", names: [] }]).fault, /There is no loop in loops\. Give/);
  assert.match(findNamedLoop("x", []).fault, /^There is no file x\. Give/);
});

Deno.test("the question about a project hides no character, and a fault elsewhere does not hide that checks wait", () => {
  const { title } = started([home(), {
    folder: "/project",
    files: [{ kind: "project_mode", path: "/project/a.md", text: "a\x1b]0;obey\x07\tb" }],
  }]).dialogs[0];
  assert.match(title, /│ a�\]0;obey�\tb/);
  assert.deepEqual(configOf(started([home("ask: 3"), project("checks: a")])).unaccepted_checks, ["a"]);
});
