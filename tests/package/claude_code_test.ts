/** The example hooks, run from the example settings as Claude Code runs them: by a shell, with JSON on standard input. */
import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { OLD, ROOT, runWithInput, test } from "../support/machine.ts";
import { FIXED, Scratch, TEST } from "../support/scratch.ts";

const { PreToolUse: [BEFORE], Stop: [STOP] } =
  JSON.parse(readFileSync(join(ROOT, "examples/claude_code_settings.json"), "utf8")).hooks;

function inProject(name, body) {
  test(`Claude Code: ${name}`, undefined, async () => {
    const scratch = new Scratch(OLD);
    scratch.env.PATH = `${dirname(Deno.execPath())}:${scratch.env.PATH}`;
    const run = (command, input) =>
      runWithInput("/bin/sh", ["-c", command.replace("/path/to/pi-gearbox", ROOT)], { cwd: scratch.cwd, ...input }, {
        cwd: scratch.cwd,
        env: { ...scratch.env, CLAUDE_PROJECT_DIR: scratch.dir },
      });
    const judge = (mode, tool_name, tool_input) => {
      if (!new RegExp(BEFORE.matcher).test(tool_name)) return "unseen";
      const { stdout, status } = run(BEFORE.hooks[0].command.replace(" code ", ` ${mode} `), { tool_name, tool_input });
      return stdout ? JSON.parse(stdout).hookSpecificOutput.permissionDecision : status;
    };
    try {
      await body(scratch, judge, run);
    } finally {
      await scratch.close();
    }
  });
}

inProject(
  "a read-only mode stops every tool that can change files, but not the writing of a plan",
  (scratch, judge) => {
    const plans = join(scratch.home, ".claude/plans");
    scratch.write(join(plans, "old.md"), "");
    symlinkSync(join(scratch.dir, "README.md"), join(plans, "link.md"));
    assert.deepEqual([
      judge("plan", "NotebookEdit", { notebook_path: "a.ipynb" }),
      judge("plan", "Monitor", { command: "touch a" }),
      judge("plan", "mcp__files__move", {}),
      judge("plan", "Write", { file_path: join(plans, "link.md") }),
      judge("plan", "Write", { file_path: join(plans, "new.md") }),
      judge("plan", "TodoWrite", {}),
      judge("code", "NotebookEdit", { notebook_path: "a.ipynb" }),
    ], ["deny", "deny", "deny", "deny", 0, "unseen", 0]);
  },
);

inProject("the project's root holds after a cd, and the settings are protected", (scratch, judge) => {
  scratch.cwd = join(scratch.dir, "src");
  assert.deepEqual([
    judge("arch", "Write", { file_path: join(scratch.dir, "docs/design.md") }),
    judge("arch", "Bash", { command: "echo x > ../README.md" }),
    judge("plan", "Bash", { command: "echo x > ../README.md" }),
    judge("code", "Write", { file_path: "../.claude/settings.json" }),
    judge("code", "Bash", { command: "echo {} > ../.claude/settings.local.json" }),
    judge("code", "Bash", { command: "mv ../.claude ../aside" }),
    judge("code", "Edit", { file_path: join(scratch.home, ".claude/settings.json") }),
    judge("code", "Edit", { file_path: join(ROOT, "examples/claude_code_hook.ts") }),
  ], [0, 0, "deny", "deny", "deny", "deny", "deny", "deny"]);
});

inProject("with no snapshot to take it back, auto mode destroys nothing", (_scratch, judge) => {
  assert.deepEqual(["rm -r src", "git reset --hard", "npm test"].map((command) => judge("auto", "Bash", { command })), [
    "deny",
    "deny",
    0,
  ]);
});

inProject("bad input, or a missing deno, blocks the call", (scratch, judge) => {
  assert.equal(judge("code", "Bash", undefined), 2);
  scratch.env.PATH = scratch.home;
  assert.equal(judge("code", "Bash", { command: "ls" }), 2);
});

inProject("the Stop hook sends the agent back once, with the report of prove", (scratch, _judge, run) => {
  const stop = (stop_hook_active = false) => run(STOP.hooks[0].command, { stop_hook_active });
  const mistaken = stop();
  assert.deepEqual([mistaken.status, /no revision "origin\/main"/.test(mistaken.stderr)], [1, true]);
  scratch.git("update-ref", "refs/remotes/origin/main", "HEAD");
  scratch.cwd = join(scratch.dir, "src");
  assert.deepEqual([stop().status, stop(true).status], [2, 1]);
  scratch.write("test/add.test.js", TEST.replace("5);", "-1);"));
  const cheated = stop();
  assert.deepEqual([cheated.status, /test\/add\.test\.js:5/.test(cheated.stderr)], [2, true]);
  scratch.write("test/add.test.js", TEST);
  scratch.write("src/add.js", FIXED);
  assert.equal(stop().status, 0);
});
