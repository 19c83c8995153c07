/** The terminal UI, in tmux at 80 columns. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { BUNDLE, sleep } from "../support/machine.ts";
import { bash, call, checkpoint, hang, save, say, submit, tick, write } from "../support/model.ts";
import { OUTCOMES } from "../support/outcomes.ts";
import { FIXED, onHosts } from "../support/scratch.ts";
import { Terminal } from "../support/terminal.ts";

const TMUX = { needs: ["tmux"] };
const CTRL_SHIFT_M = "\x1b[109;6u";

onHosts("the picker, completion, both shortcuts, the footer and the border", TMUX, async (scratch) => {
  using terminal = new Terminal(scratch);
  await terminal.sees(/^── YOLO ─{72}$[^]*BUILD MODE · yolo/m);
  await terminal.press("M-m");
  await terminal.sees(/── PLAN ─[^]*PLAN MODE/);
  const colours = terminal.tmux("capture-pane", "-p", "-e");
  await terminal.type(CTRL_SHIFT_M);
  await terminal.sees(/── CODE ─[^]*BUILD MODE · code/);
  const colourOf = (screen, label) => screen.split(` ${label} `)[0].split("\x1b").at(-1);
  assert.notEqual(colourOf(terminal.tmux("capture-pane", "-p", "-e"), "CODE"), colourOf(colours, "PLAN"));

  await terminal.type("/mode or");
  await terminal.sees(/orchestrator +Split the work/);
  await terminal.press("Enter", "Enter");
  await terminal.sees(/BUILD MODE · orchestrator/);
  await terminal.enter("/modes");
  await terminal.sees(/Mode \(now orchestrator\)[^]*arch +Understand and design/);
  await terminal.press("Down", "Down", "Down", "Enter");
  await terminal.sees(/── ASK ─[^]*ASK MODE/);
  await terminal.enter("/mode status");
  await terminal.sees(/Shell policy: strict_readonly/);
  await terminal.enter("/reload");
  await terminal.sees(/Reloaded/);
  await terminal.press("M-m", "M-m");
  await terminal.sees(/^── ARCH ─+$[^]*arch mode/m);
});

onHosts("the label stands beside Pi's modal editor, whichever loads first", TMUX, async (scratch) => {
  const modal = ["-e", join(scratch.host.examples, "modal-editor.ts")];
  for (const order of [[...modal, "-e", BUNDLE], ["-e", BUNDLE, ...modal]]) {
    using terminal = new Terminal(scratch, [...order, "--agent-mode", "plan"], { load: false });
    await terminal.sees(/── PLAN ─[^]*INSERT/);
    await terminal.press("Escape");
    await terminal.sees(/── PLAN ─[^]*NORMAL/);
  }
});

onHosts("a plan, a blocked edit, questions, the review dialog and the progress widget", TMUX, async (scratch) => {
  using terminal = new Terminal(scratch, [], { rows: 70 });
  await terminal.sees(/YOLO/);
  const steps = ["Fix \x1b[2J\x1b]0;pwned\x07the operator", `Write ${"長い説明 🎉 ".repeat(14)}in README.md`];
  const question = call("questionnaire", { questions: [{ question: "Which sign?", options: ["Plus", "Minus"] }] });
  await terminal.enter(
    "plan: fix add",
    question,
    write("src/add.js"),
    call("request_mode_switch", { mode: "code", reason: "To edit" }),
    submit({ steps }),
    say("There."),
  );
  await terminal.sees(/Which sign\?[^]*Plus[^]*Type another answer/);
  await terminal.press("Enter");
  await terminal.sees(/plan mode blocks this: write would change src\/add\.js[^]*→ Block/);
  await terminal.press("Escape");
  await terminal.sees(/Switch from plan to code mode\?[^]*→ No/);
  await terminal.press("Enter");
  await terminal.sees(/1\. Fix the operator[^]*To approve, say "go"[^]*There\./);
  assert.doesNotMatch(terminal.tmux("display-message", "-p", "#{pane_title}"), /pwned/);

  await terminal.enter("/plan-review", write("src/add.js", FIXED), tick(1), say("Half built."));
  await terminal.sees(/Build as a loop[^]*Edit the plan's text/);
  await terminal.press("Down", "Down", "Down", "Enter");
  await terminal.sees(/Edit the plan\n/);
  await terminal.enter(" and so may tests");
  await terminal.sees(/~ risk: .*on the bug \{\+and so may tests\+\}[^]*Keep planning/);
  await terminal.press("Enter");
  await terminal.sees(
    /Build report: 1 of 2 steps done[^]*Plan 1\/2[^]*✓ 1\. Fix the operator\n +▸ 2\.[^]*BUILD MODE · yolo/,
  );
});

onHosts("the loop's widget and closing table, and Esc and /loop-stop", TMUX, async (scratch, model) => {
  using terminal = new Terminal(scratch);
  await terminal.sees(/YOLO/);
  await terminal.enter(
    "/loop-run --for 30m --tokens 500k --cost 2.5 fix it",
    save(),
    checkpoint("done", "I believe it works"),
    hang(),
  );
  await terminal.sees(
    /Loop 1 · iteration 2\/5 · working · The tests pass\n +✗ node --test \(exit 1\)\n +\d+s\/30m · 2k\/500k tokens · \$0\.02\/\$2\.50/,
  );
  await terminal.press("Escape");
  await terminal.sees(
    /Loop 1 paused: stopped by the user[^]*# +said +checks +time +tokens +cost +progress[^]*1 +done +0\/1 .*I believe it works/,
  );
  await terminal.enter("/loop-start", bash("sleep 50"));
  await terminal.sees(/\$ sleep 50/);
  await terminal.enter("/loop-stop");
  await terminal.sees(/3 +- +- .*no checkpoint/);
  await terminal.enter('/loop-start --check "sleep 50"');
  await terminal.sees(/first checks[^]*▸ sleep 50/);
  await terminal.press("Escape");
  await terminal.lacks(/first checks/);
  await sleep(300);
  assert.equal(model.requests.length, 4);
});

onHosts("every outcome, in the terminal", TMUX, async (scratch, model) => {
  using terminal = new Terminal(scratch);
  await terminal.sees(/YOLO/);
  for (const { name, command, replies, report } of OUTCOMES) {
    scratch.git("checkout", "--", ".");
    const before = model.requests.length;
    await terminal.enter(command, ...replies);
    await terminal.sees(new RegExp(report.source.replaceAll(" ", "\\s+")));
    assert.equal(model.requests.length - before, replies.length, name);
    await terminal.enter("/new");
    await terminal.lacks(/Loop 1|No loop|Unknown/);
    await terminal.sees(/YOLO/);
  }
});
