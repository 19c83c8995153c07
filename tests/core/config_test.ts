import assert from "node:assert/strict";
import { completeMode } from "../../core/session/commands.ts";
import { forEditors, USER_SCHEMA } from "../../core/modes/keys.ts";
import { BUILTIN_CONFIG, parseConfig } from "../../mod.ts";
import { readConfig } from "../support/world.ts";

const modeOf = ({ config }, name) => config.modes.find(({ mode }) => mode === name);
const markdown = (path, text) => parseConfig(BUILTIN_CONFIG, [{ kind: "mode", path, text }]);

Deno.test("BUILTIN_CONFIG: the seven modes of the manual", () => {
  assert.deepEqual(BUILTIN_CONFIG.modes.map(({ mode, status, bash_policy }) => [mode, status, bash_policy]), [
    ["yolo", "BUILD MODE · yolo", "off"],
    ["plan", "PLAN MODE", "strict_readonly"],
    ["code", "BUILD MODE · code", "non_destructive"],
    ["ask", "ASK MODE", "strict_readonly"],
    ["orchestrator", "BUILD MODE · orchestrator", "off"],
    ["arch", "🏗️ arch mode", "docs_only"],
    ["auto", "BUILD MODE · auto", "contained"],
  ]);
});

Deno.test("parseConfig: files as people save them read like clean ones", () => {
  const clean = "default_mode: plan\nplan:\n  on_block: deny\n  deny_commands: [git push]\n";
  const variants = [
    clean.replaceAll("\n", "\r\n"),
    `\uFEFF${clean}`,
    `---\n# Mine\n${clean}\n\n...\n`,
    `${clean}---\n`,
    "default_mode: PLAN\nPLAN:\n  on_block: Deny\n  deny_commands: git push\n  model:\ncode:",
    "default_mode: plan\nplan:\n  <<: &shared {on_block: deny}\n  deny_commands:\n  - git push  \n",
  ];
  for (const text of variants) assert.deepEqual(readConfig(text), readConfig(clean), text);
  for (const text of ["", "\n", "# Only a comment", "\uFEFF", "---\n"]) {
    assert.deepEqual(readConfig(text), { config: { ...BUILTIN_CONFIG, files: ["config.yaml"] }, faults: [] });
  }
});

Deno.test("parseConfig: a fault names the file, the line, the key and what was expected", () => {
  const laughs = [
    "a0: &a0 [x]",
    ...Array.from({ length: 30 }, (_, i) => `a${i + 1}: &a${i + 1} [${Array(9).fill(`*a${i}`)}]`),
  ].join("\n");
  const cases = [
    ["plan:\n\tstatus: x", /^config.yaml:2: indent with spaces, not tabs/],
    ["plan:\n  status: a\n  status: b", /^config.yaml:3: duplicated mapping key: status: b/],
    ["plan: {}\nPLAN: {}", /^config.yaml:2: PLAN: this mode is given twice/],
    [
      "code: {}\nplan:\n  bash_policy: strict_readonyl",
      /^config.yaml:3: plan.bash_policy: expected one of .* Did you mean strict_readonly\?/,
    ],
    ["plan:\n  colour: red", /^config.yaml:2: plan.colour: unknown key. Expected one of mode, /],
    ["plan:\n  allow_commands:\n    - ls\n    - 3", /^config.yaml:4: plan.allow_commands.1: expected text, found 3/],
    ["plan:\n  allow_commands: ['']", /expected text, found ""/],
    ["auto_mode_switch: maybe", /^config.yaml:1: auto_mode_switch: expected true or false, found "maybe"/],
    ["defualt_mode: plan", /^config.yaml:1: defualt_mode: expected keys and values.* Did you mean default_mode\?/],
    ["\ndefault_mode: paln", /^config.yaml:2: default_mode: .* Did you mean plan\?/],
    ["build: {}", /is a word of \/mode/],
    ["my mode: {}", /expected a name of letters/],
    ["plan: {mode: code}", /names another mode/],
    ["- a", /^config.yaml:1: expected keys and values, found a list/],
    ["a: {}\n---\nb: {}", /expected one YAML document/],
    ["```yaml\nplan: {}\n```", /^config.yaml:1: remove the Markdown code fence/],
    ["default_mode:\u00a0plan\nplan: {}", /^config.yaml:2: replace the no-break space/],
    [Array.from({ length: 201 }, (_, i) => `m${i}: {}`).join("\n"), /over 200 modes/],
    [laughs, /alias/],
    ["#".repeat(1024 * 1024 + 1), /over 1 MB/],
  ];
  for (const [text, fault] of cases) {
    const { config, faults } = readConfig(text);
    assert.match(faults[0], fault);
    assert.deepEqual(config, BUILTIN_CONFIG, text.slice(0, 60));
  }
});

Deno.test("parseConfig: limits on the file tools bring a shell policy with them", () => {
  const read = readConfig(
    "a: {enabled_tools: [read, bash]}\nyolo: {writable_paths: docs}\nb: {writable_paths: []}\nc: {}",
  );
  assert.deepEqual(["a", "yolo", "b", "c"].map((name) => modeOf(read, name).bash_policy), [
    "strict_readonly",
    "docs_only",
    "strict_readonly",
    "non_destructive",
  ]);
});

Deno.test("parseConfig: mode files add and replace modes", () => {
  const added = modeOf(
    markdown("/m/Review.md", "---\nbash_policy: off\nprompt_suffix: |\n  First.\n---\nSecond.\n"),
    "review",
  );
  assert.deepEqual([added.status, added.prompt_suffix], ["REVIEW MODE", "First.\n\nSecond."]);
  const reworded = modeOf(markdown("plan.md", "Plan briefly."), "plan");
  assert.deepEqual([reworded.writable_paths, reworded.prompt_suffix], [[], "Plan briefly."]);
  assert.equal(modeOf(markdown("x.md", "---\nmode: arch\nbash_policy: off\n---"), "arch").writable_paths, undefined);
  assert.deepEqual(modeOf(markdown("a.md", "---\rwritable_paths: []\r---\rText"), "a").writable_paths, []);
  assert.match(markdown("a.md", "---\nmode: a").faults[0], /^a.md:1: the front matter is not closed/);
  assert.match(markdown("a.md", "---\nmode: a\nstatus: [x]\n---\n").faults[0], /^a.md:3: status: expected text/);
  assert.match(markdown("why.md", "Text").faults[0], /is a word of \/mode/);
});

Deno.test("forEditors: the JSON Schema has every key, and takes one value for a list", () => {
  const { properties, additionalProperties: mode } = forEditors(USER_SCHEMA);
  assert.deepEqual(properties.deny_commands.type, ["array", "string", "null"]);
  assert.deepEqual(Object.keys(BUILTIN_CONFIG.modes[5]).filter((key) => !mode.properties[key]?.description), []);
});

Deno.test("completeMode: modes and the words of /mode", () => {
  const values = (prefix) => completeMode(BUILTIN_CONFIG, prefix).map(({ value }) => value);
  assert.deepEqual([values("a"), values("plan"), values("").length], [["ask", "arch", "auto", "allow"], [], 12]);
});

Deno.test("parseConfig: a slip in a built-in mode's name is a fault, unless a new mode is plainly meant", () => {
  const faults = [
    "plna:\n  on_block: deny",
    "task:\n  mode: task",
    "task:\n  enabled_tools: read",
    "plan:\n  on_block: deny",
    "mine:\n  on_block: deny",
  ].map((text) => readConfig(text).faults);
  assert.deepEqual(faults, [
    ['config.yaml:1: plna: there is no such mode. Did you mean plan? For a new mode, add "mode: plna".'],
    [],
    [],
    [],
    [],
  ]);
});
