/** Switching, flags and config in real Pi. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { OLD } from "../support/machine.ts";
import { bash, call, say, write } from "../support/model.ts";
import { onHosts } from "../support/scratch.ts";

const CONFIG = ".pi/modes/config.yaml";
const failures = (results) => results.map(({ failed }) => failed);
const requestMode = (mode) => call("request_mode_switch", { mode, reason: "To get on" });

const LISTENER = `export default (pi) => {
  let ui;
  pi.on("session_start", (_, ctx) => { ui = ctx.ui; });
  pi.events.on("gearbox:state", (state) => ui?.notify("heard " + state.mode));
};`;

onHosts("commands switch, build goes back to the last working mode, and the event bus hears of it", {
  home: { ".pi/agent/extensions/listener.js": LISTENER },
}, async (scratch) => {
  const pi = await scratch.start();
  const goes = async (command, status) => (await pi.say(command), assert.equal(pi.status, status, command));
  assert.equal(pi.status, "BUILD MODE · yolo");
  await goes("/modes ASK", "ASK MODE");
  await pi.sees(/heard ask/);
  await goes("/mode orchestrator", "BUILD MODE · orchestrator");
  await pi.sees(/pi install npm:pi-subagents/);
  await goes("/mode code", "BUILD MODE · code");
  await goes("/plan", "PLAN MODE");
  await goes("/arch", "🏗️ arch mode");
  await goes("/arch-off", "PLAN MODE");
  await goes("/mode plna", "PLAN MODE");
  await pi.sees(/no mode "plna"\. Did you mean plan\?/);
  await goes("/mode build", "BUILD MODE · code");
  pi.answers.push(/^ask/);
  await goes("/mode", "ASK MODE");
  assert.equal(pi.dialogs[0].options.length, 7);
  await pi.say("/mode status");
  await pi.sees(
    /Mode: ask.*\nUsable tools: read, bash, plan.*\nWrites: nothing\nShell policy: strict_readonly\nJail: .*\nGrants: none\nSnapshots: .*\nConfig files: none/,
  );
  await goes("/build", "BUILD MODE · code");
  await pi.send({ type: "new_session" });
  await goes("/mode reload", "BUILD MODE · yolo");
});

onHosts("flags choose the mode, also when resuming, and a typo never yields yolo", {}, async (scratch) => {
  const first = await scratch.start(["--mode=plan"]);
  await first.say("Hello", say("Hello."));
  assert.equal(first.status, "PLAN MODE");
  await first.quit();
  const starts = async (args) => {
    const pi = await scratch.start(args);
    await pi.rest();
    await pi.quit();
    return pi;
  };
  assert.equal((await starts(["--continue"])).status, "PLAN MODE");
  assert.equal((await starts(["--continue", "--agent-mode", "arch"])).status, "🏗️ arch mode");
  const typo = await starts(["--agent-mode", "paln"]);
  assert.deepEqual([typo.status, typo.shown], [
    "ASK MODE",
    'There is no mode "paln". Did you mean plan?\nThe session is in ask mode.',
  ]);
});

onHosts("--mode plan works on the host that tolerates it", { hosts: [OLD] }, async (scratch, model) => {
  await scratch.run(["--mode", "plan", "-p", "Hello"]);
  assert.match(model.text(), /The mode is now plan/);
});

onHosts("the agent's request for a mode, and its questions, go to the user", {}, async (scratch) => {
  const pi = await scratch.start(["--agent-mode", "ask"]);
  const [unknown, declined] = await pi.tries(requestMode("god"), requestMode("yolo"));
  assert.match(unknown.text, /no mode "god"/);
  assert.match(declined.text, /declined/);
  pi.answers.push(true);
  assert.deepEqual(failures(await pi.tries(requestMode("code"), write("a.txt"))), [false, false]);

  scratch.writeHome(CONFIG, "auto_mode_switch: true\n");
  await pi.say("/mode reload");
  await pi.tries(requestMode("plan"));
  assert.deepEqual([pi.status, pi.dialogs.length], ["PLAN MODE", 2]);

  const questions = [{ question: "Which?", options: ["Red", "Blue"] }, { question: "Size?", options: ["S"] }, {
    question: "Why?",
  }, { question: "When?" }];
  pi.answers.push(/Blue/, /Type another/, "Huge", "Because");
  const [answers, tooMany] = await pi.tries(
    call("questionnaire", { questions }),
    call("questionnaire", { questions: [...questions, ...questions] }),
  );
  assert.equal(
    answers.text,
    "Q: Which?\nA: Blue\nQ: Size?\nA: Huge\nQ: Why?\nA: Because\nQ: When?\nA: (the user dismissed the question)",
  );
  assert.match(tooMany.text, /expected 1 to 4, found 8/);
});

onHosts("custom modes, as people save them; one that lists only reading tools cannot write", {
  home: {
    [CONFIG]:
      '\uFEFF# Mine\r\ndefault_mode: Review\r\nPLAN:\r\n  border_label: " MY PLAN "\r\n  enabled_tools:\r\n    - read\r\n    - bash\r\n  bash_policy: strict_readonly\r\n',
    ".pi/modes/review.md":
      "\uFEFF---\r\nstatus: REVIEWING\r\nenabled_tools: [read, bash]\r\non_block: deny\r\n---\r\nReview the diff.\r\n",
  },
  files: { [CONFIG]: "# nothing yet\n" },
}, async (scratch, model) => {
  const pi = await scratch.start();
  assert.equal(pi.status, "REVIEWING");
  assert.deepEqual(failures(await pi.tries(bash("git log"), write("a.txt"), bash("touch a.txt"))), [false, true, true]);
  assert.match(model.text(), /Review the diff\./);
  await pi.say("/build");
  assert.equal(pi.status, "BUILD MODE · code");
  await pi.say("/mode status");
  await pi.sees(/Config files: .*review\.md, .*home\/\.pi\/modes\/config\.yaml, .*project\/\.pi\/modes\/config\.yaml/);
});

onHosts("edits are picked up when the turn ends, and a changed permission is confirmed", {}, async (scratch, model) => {
  const pi = await scratch.start(["--agent-mode", "ask"]);
  scratch.writeHome(CONFIG, "ask:\n  status: QUESTIONS\n  prompt_suffix: Be brief.\n");
  await pi.tries();
  await pi.sees(/Reloaded/);
  assert.deepEqual([pi.status, pi.dialogs.length], ["QUESTIONS", 0]);

  scratch.writeHome(CONFIG, "ask:\n  bash_policy: off\n  on_block: deny\n");
  pi.answers.push(false);
  await pi.tries();
  assert.match(model.news(), /Be brief\./, "a notice is sent again when its text changes");
  assert.match(pi.dialogs[0].message, /ask\.bash_policy: "strict_readonly" → "off"/);
  assert.deepEqual(failures(await pi.tries(bash("touch a"))), [true]);

  await pi.send({ type: "new_session" });
  await pi.say("/mode ask");
  assert.deepEqual(
    [failures(await pi.tries(bash("touch a"))), pi.ui("confirm").length],
    [[true], 2],
    "/new asks again",
  );

  scratch.writeHome(CONFIG, "ask:\n  bash_polcy: off\n");
  await pi.tries();
  await pi.sees(
    /config\.yaml:2: ask\.bash_polcy: unknown key\. Did you mean bash_policy\?\nThe last good config stays/,
  );
  assert.equal(pi.status, "QUESTIONS");

  scratch.writeHome(CONFIG, "ask:\n  allow_commands: touch\n");
  pi.answers.push(true);
  await pi.tries();
  assert.deepEqual(failures(await pi.tries(bash("touch a"))), [false]);
});

onHosts("a mode's model and thinking level are put back on leaving, and on quitting", {
  home: { [CONFIG]: "plan:\n  model: scripted/strong\n  thinking: high\nask:\n  model: nowhere\n" },
}, async (scratch, model) => {
  const pi = await scratch.start();
  await pi.say("plan: x", say("A plan."));
  await pi.say("go", say("Built."));
  await pi.say("/mode ask");
  await pi.sees(/The model nowhere is unknown/);
  await pi.say("/plan again", say("Another."));
  await pi.quit();
  assert.equal(JSON.parse(scratch.read(join(scratch.home, ".pi/agent/settings.json"))).defaultModel, "cheap");
  const resumed = await scratch.start(["--continue"]);
  await resumed.say("More", say("More."));
  await resumed.say("/build now", say("Built."));
  const used = model.requests.map((request) => `${request.model} ${request.reasoning_effort ?? "off"}`);
  assert.deepEqual(used, ["strong high", "cheap off", "strong high", "strong high", "cheap off"]);
});

const PREDECESSOR = `export default (pi) => {
  pi.registerCommand("plan", { handler() {} });
  pi.registerFlag("mode", { type: "string" });
  for (const name of ["questionnaire", "loop_designer"]) {
    pi.registerTool({ name, label: name, description: "Theirs", parameters: { type: "object", properties: {} }, execute() {} });
  }
};`;

onHosts("a predecessor that is still installed is named at start-up", {
  home: { ".pi/agent/extensions/plan-build.js": PREDECESSOR },
}, async (scratch, model) => {
  const pi = await scratch.start();
  await pi.sees(/plan-build\.js takes names that pi-gearbox needs\. Remove it/);
  await pi.tries();
  assert.equal(
    model.requests[0].tools.find((tool) => tool.function.name === "questionnaire").function.description,
    "Theirs",
  );
});
