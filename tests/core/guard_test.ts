/** The guard's finer decisions: rules, paths, tools, and answers that come late. */
import assert from "node:assert/strict";
import { namedPaths, namedTargets } from "../../core/guard/file_tools.ts";
import { lastingFolders } from "../../core/guard/jail_caches.ts";
import { protectedPathsOf } from "../../core/guard/protection.ts";
import { callOf, diskOf, judge, rulesFor, verdictOn } from "../support/verdicts.ts";
import { JAIL, looping, planned, SITE, World, writing } from "../support/world.ts";

function table(mode, rules, rows) {
  assert.deepEqual(rows.map(([call]) => [call, judge(mode, call, rules)]), rows);
}

Deno.test("a denial holds for its own subcommand alone, and for its own program", () => {
  table("code", { config: "deny_commands: git stash" }, [["git stash", "final"], ["git log", "allow"], [
    "echo $a",
    "allow",
  ]]);
});

Deno.test("one part decides whether a line of reads is jailed", () => {
  table("plan", { config: "plan:\n  allow_commands: docker ps" }, [["lsof | head", "allow"], [
    "docker ps | head",
    "allow",
  ], ["ps | head", "read"]]);
  table("code", {}, [["grep -r x . | head", "read"]]);
  assert.equal(judge("plan", "ps", { jail: { kind: "read-only", program: "sandbox-exec" } }), "allow");
});

Deno.test("a glob of writable_paths covers what it matches, and only a plain folder covers all inside", () => {
  const config = "arch:\n  writable_paths: [docs/*, notes/**, plans]";
  table("arch", { config }, [
    [writing("docs/a"), "allow"],
    [writing("docs/a/b"), "block"],
    [writing("plans/a/b"), "allow"],
    [writing("/tmp/plans/a"), "block"],
    ["mkdir -p notes/a/b", "allow"],
    ["mkdir -p docs/a/b", "block"],
    ["mkdir src", "block"],
  ]);
  table("code", { config: "protected_paths: ['*.pem', keys/a/*]" }, [["rm -r keys", "final"], ["rm -r src", "block"], [
    "rm -r .",
    "final",
  ]]);
  table("code", { config: "protected_paths: '*.pem'" }, [["chmod -R +w .", "allow"]]);
  table("code", { site: { ...SITE, project: ["/project", "/other"] } }, [[writing("/other/a"), "allow"]]);
});

Deno.test("a tool is allowed by its own name, in a grant or in allow_tools", () => {
  const grants = [{ kind: "tool", words: ["a"] }, { kind: "words", words: ["write"] }, {
    kind: "command",
    words: ["c"],
  }];
  table("plan", { grants }, [[{ tool: "a" }, "allow"], [writing("x"), "allow"], [{ tool: "c" }, "block"], [{
    tool: "d",
  }, "block"]]);
  table("plan", { config: "plan:\n  allow_tools: sub*" }, [[{ tool: "subagent" }, "allow"]]);
  assert.match(
    verdictOn("mine", writing("a"), { config: "mine:\n  enabled_tools: read, edit" }).reason,
    /Use read, edit/,
  );
  assert.match(verdictOn("ask", writing("a")).reason, /Describe the change/);
});

Deno.test("only a patch names files in its text, and a rename takes all under its paths", () => {
  assert.deepEqual(namedPaths("write", { path: "a", content: "--- a/b\n" }), ["a"]);
  const kinds = ["rename", "write"].map((tool) => namedTargets(tool, { path: "a" }, (path) => [path])[0].kind);
  assert.deepEqual(kinds, ["tree", "file"]);
});

Deno.test("a protected path is kept as it is named and where it leads, and once", () => {
  const disk = diskOf(["/dots/modes/a.md"], { "/h/modes": "/dots/modes" });
  const host = { loaded: ["/h/agent", "/h/agent/bin"], folders: [], logs: [] };
  assert.deepEqual(
    protectedPathsOf(host, { configFolders: ["/h/modes"], gitDirs: ["/p/.git"], dataFolder: "/h/agent/data" }, disk),
    ["/h/agent", "/h/modes", "/dots/modes", "/p/.git"],
  );
});

Deno.test("a check opens no dialog, and the user's own is not refused", () => {
  const world = new World({ flag: "code" });
  const verdicts = [true, false].map((guarded) =>
    world.ask({ type: "tool_called", call: callOf("git push"), check: { command: "", guarded } })[0].verdict.type
  );
  assert.deepEqual([verdicts, world.dialogs], [["block", "allow"], []]);
});

Deno.test("after an iteration's checkpoint, only the plan tool runs", () => {
  const world = looping();
  world.tool("loop_designer", { action: "checkpoint", status: "continue", progress: "p", nextPrompt: "n" });
  assert.deepEqual([{ tool: "read" }, { tool: "plan" }].map((call) => world.call(call)[0].verdict.type), [
    "block",
    "allow",
  ]);
});

Deno.test("a block's dialog offers a switch only out of a mode that limits writes, and can approve the plan", () => {
  const working = new World({ config: "default_mode: code" });
  working.command("/mode yolo");
  for (let i = 0; i < 2; i++) working.send({ type: "cycle_pressed" });
  working.call(callOf("git push"));
  assert.doesNotMatch(working.dialogs[0].choices.join(), /Switch/);

  const world = planned();
  world.request();
  world.call(writing("a.ts"));
  world.pick(/Approve/);
  assert.deepEqual([world.mode, world.state.approval.plan.status, world.last("verdict").verdict.type], [
    "yolo",
    "approved",
    "allow",
  ]);
});

Deno.test("an answer to the dialog of a turn that has ended settles no later call", () => {
  const world = new World({ flag: "code" });
  world.request();
  world.call(callOf("rm -r a"));
  world.finish();
  world.request();
  world.call(callOf("git push"));
  assert.deepEqual(world.pick(/once/).filter(({ type }) => type === "verdict"), []);
});

Deno.test("under a parent's limits a call is still jailed, and a line can still be split", () => {
  const world = new World({ ceilings: [rulesFor("plan")], flag: "yolo" });
  world.send({ type: "jail_probed", jail: JAIL });
  const verdicts = ["npm test", "gh api a | python -c 1", "touch a"].map((command) =>
    world.call(callOf(command))[0].verdict
  );
  assert.deepEqual(verdicts.map(({ type, appeal }) => appeal ?? type), ["jail", "split", "final"]);
  assert.deepEqual(verdicts[0], { type: "jail", network: false });
});

Deno.test("a repository of dotfiles does not put all of home in bounds", () => {
  const site = { ...SITE, cwd: "/home/user/work", project: ["/home/user"] };
  table("auto", { site }, [[writing("/home/user/.bashrc"), "block"], [writing("/home/user/work/a"), "allow"]]);
  assert.deepEqual(lastingFolders(site).slice(0, 2), ["/home/user/work", "/tmp"]);
});
