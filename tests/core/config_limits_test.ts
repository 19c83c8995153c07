/** Faulty files and a project's files add their limits, and nothing else. */
import fc from "fast-check";
import assert from "node:assert/strict";
import { roleOfFile } from "../../core/modes/file_names.ts";
import { isAsStrict } from "../../core/modes/limits.ts";
import { permissionsOf, usualWorkingMode } from "../../core/modes/mode.ts";
import { BUILTIN_CONFIG, parseConfig } from "../../mod.ts";
import { judge } from "../support/verdicts.ts";
import { JAIL, readConfig, shell, World, writing } from "../support/world.ts";

const modeOf = ({ config }, name) => config.modes.find(({ mode }) => mode === name);
const markdown = (text, path = "review.md", kind = "mode") => parseConfig(BUILTIN_CONFIG, [{ kind, path, text }]);
const project = (text, user = "", whole) =>
  parseConfig(readConfig(user).config, [{ kind: "project", path: "p.yaml", text, whole }]);

Deno.test("a fault drops no other limit of its file, and lets no loosening through", () => {
  const limits = "deny_commands: [make deploy]\nprotected_paths: vendor\ncode:\n  on_block: deny\n";
  const loosenings = "auto_mode_switch: true\nplan:\n  allow_commands: [touch]\n  model: big\nmine: {}\n";
  const faults = [
    "protcted_paths: [x]\n",
    "ask:\n  bash_polcy: off\n",
    "ask:\n\tstatus: x\n",
    "secret_paths: [a\n",
    'review_model: "open\n',
    "deny_commands: [make deploy]\n",
    "default_mode: paln\n",
    "one: {}\n---\nother: {}\n",
    "A title\n",
    "build: {writable_paths: []}\n",
  ];
  for (const fault of faults) {
    for (const text of [fault + limits + loosenings, limits + loosenings + fault]) {
      const read = readConfig(text);
      assert.notDeepEqual(read.faults, [], text);
      assert.deepEqual(read.config, { ...readConfig(limits).config, files: [] }, text);
    }
  }
});

Deno.test("a broken line or item drops no limit beside it", () => {
  assert.deepEqual(readConfig("deny_commands: [a, 3, b]").config.deny_commands, ["a", "b"]);
  assert.deepEqual(readConfig("deny_commands:\n- a\n- *b\n- c\n").config.deny_commands.at(0), "a");
  assert.deepEqual(readConfig("deny_commands:\n\t- a\n\t- b\n").config.deny_commands, ["a", "b"]);
  const read = readConfig("code:\n  status: a: b\n  deny_commands: [x]\n  writable_paths: [3]\n");
  assert.deepEqual([modeOf(read, "code").deny_commands, modeOf(read, "code").writable_paths], [["x"], undefined]);
  assert.deepEqual(readConfig("build: {}\nother: 3").faults.length, 1);
  const misnamed = parseConfig(BUILTIN_CONFIG, [{ kind: "user", path: "c", text: "deny_commands: x", fault: "Bad." }]);
  assert.deepEqual([misnamed.faults, misnamed.config.deny_commands], [["Bad."], ["x"]]);
  assert.deepEqual(markdown("#".repeat(1024 * 1024 + 1)).faults, ["review.md: the file is over 1 MB."]);
});

Deno.test("a slip in a list is a fault that names its cause, and the limit holds as it was meant", () => {
  const cases = [
    ["deny_commands: [“touch x”]", /^config.yaml:1: deny_commands.0: "“touch x”" has curly quotes/, ["touch x"]],
    ["deny_commands: touch x, git push", /:1: deny_commands: "touch x, git push" has a comma/, ["touch x", "git push"]],
    ["deny_commands: curl,wget", /has a comma/, ["curl", "wget"]],
    ["deny_commands:\n- a\n- b, c", /:3: deny_commands.1: .* has a comma/, ["a", "b", "c"]],
    ["deny_commands: ‘a’, ‘b’", /curly quotes/, ["a", "b"]],
    ["deny_commands:\n  -touch x\n  -git push", /begins with a dash/, ["touch x", "git push"]],
    ["deny_commands:\n  – touch x", /begins with a dash/, ["touch x"]],
    ["deny_commands: |\n  a\n  b\n", /has several lines/, ["a", "b"]],
    ["deny_commands: ['Bash(git push:*)', 'npm publish *']", /is a pattern/, ["git push", "npm publish"]],
    ["deny_commands: curl | sh", /joins several commands/, []],
    ["protected_paths: a/**, b/*.{c,h}", /has a comma/, ["a/**", "b/*.{c,h}"]],
    ["deny_commands: git\u200b push", /has an invisible character/, ["git push"]],
    ["protected_paths: secrets\\keys", /has a backslash/, ["secrets/keys"]],
    ["secret_paths: $HOME/.keys", /has a variable/, ["~/.keys"]],
  ];
  for (const [text, fault, meant] of cases) {
    const { config, faults } = readConfig(text);
    assert.match(faults[0] ?? "none", fault, text);
    assert.deepEqual(config[/^\w+/.exec(text)[0]], meant, text);
  }
  const inMode = readConfig("code:\n  deny_commands: a, b\n  allow_commands: c, d");
  assert.match(inMode.faults[0], /^config.yaml:2: code.deny_commands: /);
  assert.deepEqual([modeOf(inMode, "code").deny_commands, modeOf(inMode, "code").allow_commands], [["a", "b"], []]);
});

Deno.test("what only looks like a slip is none", () => {
  const text = `deny_commands: ["kubectl delete pods,svc", "rm -rf *", "find . -delete"]
protected_paths: "*.{md,txt}"
mine: {enabled_tools: "read, bash", description: "“A, b”", allow_tools: ["mcp_*"]}`;
  assert.deepEqual(readConfig(text).faults, []);
});

Deno.test("a path with a leading slash holds in the project too", () => {
  assert.deepEqual(readConfig("protected_paths: [/secrets, /var/db, a]").config.protected_paths, [
    "/secrets",
    "./secrets",
    "/var/db",
    "a",
  ]);
  const { config } = project("secret_paths: /var\ntest_paths: /golden");
  assert.deepEqual([config.secret_paths, config.test_paths], [["/var", "./var"], ["golden"]]);
  const world = new World({ config: "protected_paths: [/secrets]" });
  world.call(writing("secrets/key"));
  assert.equal(world.last("verdict").verdict.type, "block");
});

Deno.test("a read-only mode whose front matter is amiss is a fault, and never a mode that writes", () => {
  const cases = [
    ["# Review\n\n---\nwritable_paths: []\n---\nText", /^review.md:4: writable_paths is outside the front matter/],
    ["----\nenabled_tools: [read]\n----\nText", /^review.md:2: enabled_tools is outside/],
    ["---\nwritable_paths: []\n----\nText", /^review.md:1: the front matter is not closed/],
    ["```yaml\nwritable_paths: []\n```\n", /^review.md:2: writable_paths is outside/],
    ["---\nstatus: R\n---\n---\nwritable_paths: []\n---\n", /^review.md:5: writable_paths is outside/],
    ["---\nwritable_paths: []\ncolour: red\nallow_commands: [rm]\n---\n", /^review.md:3: colour: unknown key/],
  ];
  for (const [text, fault] of cases) {
    const read = markdown(text);
    assert.match(read.faults[0], fault, text);
    const { bash_policy, allow_commands } = modeOf(read, "review");
    assert.deepEqual([bash_policy, allow_commands], ["strict_readonly", []], text);
  }
  assert.deepEqual([markdown("\n").faults, modeOf(markdown(""), "review")], [
    ["review.md: this file is empty."],
    undefined,
  ]);
  assert.equal(modeOf(markdown("+++\nwritable_paths = []\n+++\n"), "review"), undefined);
  assert.deepEqual(markdown("---\nstatus: R\n---\nFor example:\n```\nbash_policy: off\n```\n").faults, []);
  assert.equal(modeOf(markdown("---\nwritable_paths: []\n---", "why.md"), "why"), undefined);
});

Deno.test("roleOfFile: a config in any case is read, and one with another ending is a fault", () => {
  const roles = (names, inProject) =>
    names.map((name) => roleOfFile(name, inProject)).map((role) => role && `${role.kind}${role.misnamed ? "!" : ""}`);
  assert.deepEqual(roles(["Config.yaml", "config.yml", "config.yaml.txt", "a.MD", "a.md.txt"], false), [
    "user",
    "user!",
    "user!",
    "mode",
    "mode!",
  ]);
  assert.deepEqual(roles(["config.yaml", "a.md"], true), ["project", "project_mode"]);
  assert.deepEqual(roles(["README.md", ".a.md", "config.yaml.bak", "notes.txt"]).filter(Boolean), []);
});

Deno.test("a project's default mode holds only if it is as strict as the user's", () => {
  const cases = [
    ["yolo", "plan", true],
    ["yolo", "code", true],
    ["code", "plan", true],
    ["plan", "ask", true],
    ["code", "yolo", false],
    ["code", "auto", false],
    ["auto", "code", false],
    ["code", "arch", false],
    ["plan", "arch", false],
    ["yolo\nyolo: {deny_commands: x}", "plan", false],
    ["yolo\nyolo: {deny_commands: [x, y]}\nplan: {deny_commands: x}", "plan", false],
    ["code\ncode: {deny_commands: [x, y]}\nplan: {deny_commands: [y, x]}", "plan", true],
    ["code\nplan: {allow_commands: rm}", "plan", false],
    ["code\ncode: {on_block: deny}", "plan", false],
  ];
  for (const [own, wanted, holds] of cases) {
    const { config, faults } = project(`default_mode: ${wanted}`, `default_mode: ${own}`);
    assert.deepEqual([config.default_mode, faults], [holds ? wanted : own.split("\n")[0], []], `${own} → ${wanted}`);
  }
  assert.match(project("default_mode: paln").faults[0], /^p.yaml:1: default_mode: .* Did you mean plan\?/);
  const files = [{ kind: "project_mode", path: "team.md", text: "Build." }, {
    kind: "project",
    path: "p.yaml",
    text: "default_mode: team",
  }];
  const { config, faults } = parseConfig(BUILTIN_CONFIG, files);
  assert.deepEqual([config.default_mode, faults], ["yolo", []]);
});

Deno.test("a project's limits never send build to a looser mode", () => {
  const builds = (...given) => usualWorkingMode(project(...given).config).mode;
  const careful = "default_mode: careful\ncareful: {deny_commands: x}\nplan: {deny_commands: x}";
  assert.equal(builds("default_mode: plan"), "code");
  assert.equal(builds("default_mode: plan", careful), "careful");
  assert.equal(builds("default_mode: plan", careful, true), "careful");
  assert.equal(builds("code: {writable_paths: []}", "default_mode: code"), "code");
  assert.equal(builds("default_mode: yolo", careful, true), "yolo");
  assert.equal(builds("default_mode: code\ncode: {writable_paths: []}", "default_mode: auto", true), "auto");
});

Deno.test("a project's new mode is in force only if it is read-only, and without what it would allow", () => {
  const text = `review:
  enabled_tools: [read, bash, mcp_deploy]
  allow_commands: [make]
  allow_tools: ["*"]
  deny_commands: [cat]
  bash_policy: "off"
  jail_network: true
  model: big
  thinking: high
  role: delegating
  prompt_suffix: Review.
spec: {writable_paths: [], role: planning}
team: {}
docs: {writable_paths: docs}`;
  const read = project(text);
  assert.deepEqual(modeOf(read, "review"), {
    ...modeOf(readConfig("review: {enabled_tools: [read, bash], deny_commands: cat}"), "review"),
    prompt_suffix: "Review.",
  });
  assert.deepEqual([modeOf(read, "spec").role, modeOf(read, "team"), modeOf(read, "docs")], [
    "planning",
    undefined,
    undefined,
  ]);
  assert.deepEqual(modeOf(project(text, "", true), "review").allow_commands, ["make"]);
});

Deno.test("a project's mode adds its limits to the user's mode of that name, and replaces nothing", () => {
  const user =
    "code: {allow_commands: [a, b], allow_tools: t, deny_commands: x, jail_network: true}\nmine: {enabled_tools: [edit, t]}";
  const limited = (text, name = "code") => permissionsOf(modeOf(project(text, user), name));
  const own = limited("");
  assert.deepEqual(limited("code: {allow_commands: [b, c], allow_tools: [], deny_commands: y, on_block: deny}"), {
    ...own,
    allow_commands: ["b"],
    allow_tools: [],
    deny_commands: ["x", "y"],
    on_block: "deny",
  });
  assert.deepEqual(limited("code: {jail_network: false}"), { ...own, jail_network: false });
  for (const policy of ["off", "contained", "docs_only"]) {
    assert.deepEqual(limited(`code: {bash_policy: ${policy}}`), own);
  }
  assert.deepEqual(limited("code: {writable_paths: [docs, ~/x, /etc, ../a, '{/etc,b}']}"), {
    ...own,
    bash_policy: "docs_only",
    writable_paths: ["docs"],
  });
  assert.deepEqual(limited("code: {enabled_tools: [edit, t]}").enabled_tools, ["edit"]);
  assert.deepEqual(limited("mine: {enabled_tools: [t, u]}", "mine").enabled_tools, ["t"]);
  assert.deepEqual(limited("mine: {enabled_tools: [u]}", "mine").enabled_tools, ["questionnaire"]);
  assert.deepEqual(limited("mine: {enabled_tools: []}", "mine").enabled_tools, ["edit", "t"]);
  const { enabled_tools, writable_paths, bash_policy } = limited(
    "yolo: {enabled_tools: [t, edit], writable_paths: ~/x, bash_policy: contained}",
    "yolo",
  );
  assert.deepEqual([enabled_tools, writable_paths, bash_policy], [["t", "edit"], ["~/x"], "contained"]);
  const loosened = markdown(
    "---\nbash_policy: docs_only\nwritable_paths: a\nmodel: m\n---\nX",
    "plan.md",
    "project_mode",
  );
  assert.deepEqual(loosened.config.modes, BUILTIN_CONFIG.modes);
  assert.deepEqual(modeOf(project("code: {deny_commands: y}", user, true), "code").deny_commands, ["x", "y"]);
  assert.deepEqual(modeOf(readConfig("code: {deny_commands: y}"), "code").deny_commands, ["y"]);
});

Deno.test("a key in the wrong file says where it belongs", () => {
  assert.deepEqual(project("auto_mode_switch: true").faults, [
    "p.yaml:1: auto_mode_switch: only your own config.yaml may set this.",
  ]);
  assert.deepEqual([project("checks: make").config.checks, project("checks: make", "", true).config.checks], [
    undefined,
    ["make"],
  ]);
});

Deno.test("whatever a project's unaccepted mode says, the guard blocks all that it blocked before", () => {
  const some = (...items) => fc.subarray(items);
  const keys = fc.record({
    enabled_tools: some("read", "bash", "write", "deploy"),
    allow_tools: some("*"),
    bash_policy: fc.constantFrom("strict_readonly", "docs_only", "non_destructive", "contained", "off"),
    writable_paths: some("docs", "**", "~/**"),
    allow_commands: some("git push", "touch"),
    deny_commands: some("ls"),
    jail_network: fc.boolean(),
  }, { requiredKeys: [] });
  const calls = [
    ...["src/a.ts", "docs/a.md", "/home/user/.bashrc"].map((path) => writing(path)),
    ...["git push", "touch a", "rm -r src", "ls", "mkdir docs/a"].map(shell),
    { tool: "deploy" },
  ];
  const blocked = (config, mode) =>
    calls.filter((call) => {
      const world = new World({ flag: mode, hasUI: false });
      world.send({ type: "config_read", read: { config, faults: [] }, asked: true });
      world.send({ type: "jail_probed", jail: JAIL });
      world.call(call);
      return world.last("verdict")?.verdict.type === "block";
    });
  const names = fc.constantFrom(...BUILTIN_CONFIG.modes.map(({ mode }) => mode));
  fc.assert(
    fc.property(names, keys, keys, (name, own, theirs) => {
      const [user, text] = [own, theirs].map((each) => JSON.stringify({ [name]: each }));
      const [before, after] = [readConfig(user), project(text, user)];
      const still = blocked(after.config, name);
      assert.deepEqual(blocked(before.config, name).filter((call) => !still.includes(call)), []);
      assert.ok(isAsStrict(modeOf(after, name), modeOf(before, name)));
    }),
    { seed: 7, numRuns: 150 },
  );
});

Deno.test("a project takes files off the test side only once it is accepted", () => {
  const paths = (whole) => project("test_paths: [golden, '!/test']", "", whole).config.test_paths;
  assert.deepEqual([paths(), paths(true)], [["golden"], ["golden", "!test"]]);
});

Deno.test("a limit that could not hold as it is written is a fault", () => {
  const faults = [
    ["mine:\n  writable_paths: [docs/, '!docs/private']", /begins with !/],
    ["protected_paths: ['!gen']", /begins with !/],
    ["plan:\n  allow_tools: ['!a']", /begins with !/],
    ["deny_commands: ['git * --stat']", /is a pattern/],
    ["deny_commands: ['*deploy*']", /is a pattern/],
    ["auto:\n  jail_network: false", /:2: auto\.jail_network: cannot be false/],
    ["code:\n  bash_policy: contained\n  jail_network: false", /cannot be false/],
  ];
  for (const [text, fault] of faults) assert.match(readConfig(text).faults.join(), fault, text);
  const sound = "deny_commands: ['! true', 'rm * -f']\nauto: {jail_network: true}\narch: {jail_network: false}";
  assert.deepEqual([readConfig(sound).faults, readConfig("protected_paths: [a, '!b']").config.protected_paths], [[], [
    "a",
  ]]);
});

Deno.test("a denial holds whatever its quotes, variables and leading ./", () => {
  const denies = ([rule, command]) =>
    judge("yolo", command, { config: `deny_commands: [${JSON.stringify(rule)}]` }) === "final";
  const held = [['echo "a b"', "echo 'a b' c"], ["A=1 printf", "A=1 printf x"], ["./bin/a.sh", "bin/a.sh"], [
    "sh bin/a.sh",
    "sh ./bin/a.sh",
  ]];
  assert.deepEqual([...held, ['echo "a b"', "echo a b"], ["make A=1", "make"]].filter(denies), held);
});
