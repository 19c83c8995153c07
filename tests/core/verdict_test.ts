/** The table of effects and policies, paths, tools, and what a jail is built from. */
import assert from "node:assert/strict";
import { namedPaths } from "../../core/guard/file_tools.ts";
import { inherit, readCeilings, writeCeilings } from "../../core/modes/inheritance.ts";
import { POLICY } from "../../core/guard/policy.ts";
import manual from "../../docs/guard.md" with { type: "text" };
import { judge, NO_JAIL } from "../support/verdicts.ts";
import { readConfig, SITE, writing } from "../support/world.ts";

function table(rows, options) {
  for (const [call, expected] of rows) {
    assert.equal(
      ["plan", "arch", "code", "yolo"].map((mode) => judge(mode, call, options)).join(" "),
      expected,
      JSON.stringify(call),
    );
  }
}

Deno.test("judgeToolCall: each effect under each policy", () => {
  table([
    ["git log", "read read allow allow"],
    ["ls > /tmp/a", "read read allow allow"],
    ["npm test > /tmp/log", "jail jail allow allow"],
    ["echo x > a.md", "block allow block allow"],
    ["mkdir -p docs/adr && cp a.md docs/adr/", "block allow allow allow"],
    ["mv a.ts a.md", "block block allow allow"],
    ["gzip a.md", "block block allow allow"],
    ["git commit -m x", "block block allow allow"],
    ["npx prettier --write a.md", "block watch allow allow"],
    ["git push", "block block block allow"],
    ["echo 'open", "final final final allow"],
    ["gh api user | python -c 1", "split jail allow allow"],
    ["docker ps | python -c 1", "split split allow allow"],
    ["node server.js & curl localhost:3000", "jail jail allow allow"],
    ["python gen.py > a.md", "block split block allow"],
    ["cp a .git/config", "final final final allow"],
    ["mv .pi old", "final final final allow"],
    ["echo x > /tmp/clone/.git/config", "read read allow allow"],
  ]);
  table([["npm test", "block watch allow allow"]], { jail: NO_JAIL });
  assert.equal(
    judge("arch", "npm test", { jail: NO_JAIL, site: { ...SITE, inGit: false } }),
    "block",
    "watch needs git",
  );
});

Deno.test("judgeToolCall: file tools and other tools", () => {
  table([
    [writing("src/a.ts"), "block block allow allow"],
    [writing("A.MD", "edit"), "block allow allow allow"],
    [writing("/tmp/a.md"), "block allow allow allow"],
    [writing("/home/user/a.md"), "block block block allow"],
    [writing(".PI/Settings.json"), "final final final allow"],
    [{ tool: "apply_patch", paths: [] }, "block block block allow"],
    [{ tool: "grep" }, "allow allow allow allow"],
    [{ tool: "other" }, "block block allow allow"],
    [{ tool: "other", readOnly: true }, "allow allow allow allow"],
    [{ tool: "powershell" }, "block block block allow"],
    [{ tool: "subagent", readOnly: true }, "block block block allow"],
    [{ tool: "subagent", childrenGated: true }, "allow allow allow allow"],
    [{ tool: "bash" }, "final final final allow"],
  ]);
  const config =
    "mine:\n  enabled_tools: read, edit\n  allow_tools: web_*\n  writable_paths: [docs, ~/notes/*.md, /srv/*]\n";
  const calls = [
    { tool: "read" },
    { tool: "plan" },
    { tool: "web_get" },
    "ls",
    writing("docs/a"),
    ...["docs/a/b", "/home/user/notes/a.md", "/srv/a", "a"].map((path) => writing(path, "edit")),
  ];
  assert.equal(
    calls.map((call) => judge("mine", call, { config })).join(" "),
    "allow allow allow block block allow allow allow block",
  );
});

Deno.test("judgeToolCall: allowed, denied and protected by config or by grant", () => {
  const config =
    "deny_commands: git push\nprotected_paths: ['*.pem', secrets/]\nplan:\n  allow_commands: [npm test, vitest]\n";
  table([
    ["timeout 9 npm test -- a", "allow jail allow allow"],
    ["npx vitest", "allow jail allow allow"],
    ["NODE_OPTIONS=x npm test", "split jail allow allow"],
    ["npm test > out", "block block block allow"],
    ["vitest --version", "allow read allow allow"],
    ["sudo /usr/bin/git -C a push", "final final final final"],
    ["git $verb", "final final final final"],
    ["echo git push", "read read allow allow"],
    [writing("a/key.pem"), "final final final final"],
    ["rm -r secrets", "final final final final"],
    ["rm -r .", "final final final final"],
  ], { config });
  const grants = [{ kind: "command", words: ["rm", "-r", "a"] }, { kind: "subcommand", words: ["git", "reset"] }, {
    kind: "path",
    words: ["/project/x"],
  }];
  const calls = ["rm -r a", "rm -r a b", "git reset a", "git reset --hard", "echo > x", writing("x"), writing("y")];
  assert.equal(
    calls.map((call) => judge("plan", call, { grants })).join(" "),
    "allow block allow block allow allow block",
  );
});

Deno.test("namedPaths: every file that a call names", () => {
  assert.deepEqual(namedPaths("rename", { oldPath: "a", new_path: "b", reason: "c" }), ["a", "b"]);
  const patch = "*** Update File: a.md\n*** Move to: b.ts\n--- /dev/null\n+++ b/c.ts\t2020\n";
  assert.deepEqual(namedPaths("apply_patch", { input: patch }), ["a.md", "b.ts", "c.ts"]);
  assert.deepEqual(namedPaths("write", null), []);
});

Deno.test("readCeilings: a process inherits its parents' rules, not its own, and garbage means read-only", () => {
  const rules = { mode: readConfig().config.modes[2], site: SITE };
  const names = (value, pid) => readCeilings(value, pid, SITE).map(({ mode }) => mode.mode);
  assert.deepEqual([names(undefined, 2), names(writeCeilings(1, [rules]), 2), names(writeCeilings(1, [rules]), 1)], [
    [],
    ["code"],
    [],
  ]);
  assert.deepEqual([names("{", 2), names('{"pid":1,"ceilings":[{}]}', 2)], [["ask"], ["ask"]]);
});

Deno.test("inherit: a marked process, or an heir with no UI, is a subagent, and keeps its parent's project", () => {
  const parent = { mode: readConfig().config.modes[1], site: { ...SITE, project: ["/tmp/parent"] } };
  const heir = writeCeilings(1, [parent]);
  const hosts = [
    [undefined, { hasUI: true }],
    [undefined, { hasUI: true, isSubagent: false }],
    [undefined, { hasUI: true, isSubagent: true }],
    [heir, { hasUI: true }],
    [heir, { hasUI: false }],
  ].map(([variable, marks]) => inherit(SITE, variable, 2, marks));
  assert.deepEqual(hosts.map(({ isChild, hasUI }) => [isChild, hasUI]), [[false, true], [false, true], [true, false], [
    false,
    true,
  ], [true, false]]);
  assert.deepEqual(hosts[4].project, ["/project", "/tmp/parent"]);
});

Deno.test("POLICY is the table in the manual", () => {
  const rows = manual.split("\n").filter((line) => /^\| (effect|`(read|scratch|run|write|destroy)`) /.test(line));
  const [[, , ...policies], ...effects] = rows.map((row) =>
    row.split("|").slice(1, -1).map((cell) => cell.trim().replaceAll("`", ""))
  );
  assert.deepEqual(
    effects.map(([effect, , ...cells]) => [effect, ...cells]),
    Object.entries(POLICY).map(([effect, row]) => [effect, ...policies.map((policy) => row[policy])]),
  );
});
