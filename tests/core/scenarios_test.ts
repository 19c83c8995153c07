/** Whole scenarios, snapshotted as transcripts: each event, and under it all that it caused. */
import { classifyCommand } from "../../mod.ts";
import { BLUEPRINT, JAIL, PLACE, PLAN, readConfig, shell, SITE, World, writing } from "../support/world.ts";

function scenario(name, options, play) {
  Deno.test(name, async (t) => {
    const world = new World(options);
    play(world);
    await t.assertSnapshot(String(world));
  });
}

scenario(
  "build goes back to the last working mode that was named or worked in",
  { config: "plan:\n  model: strong\n" },
  (w) => {
    w.command("/mode");
    w.pick(/^code/);
    w.command("/arch-off");
    w.send({ type: "cycle_pressed" });
    w.send({ type: "cycle_pressed" });
    w.send({ type: "subagents_found", provider: "example", missing: ["blitz"], named: false });
    w.send({ type: "cycle_pressed" });
    w.command("/arch-off");
    w.command("/plan add login");
    w.send({ type: "model_selected", model: { thinking: "high" } });
    w.command("/mode build");
    w.command("/mode orchestrator");
    w.send({ type: "subagents_found", provider: "none", missing: [], named: true });
    w.send({ type: "subagents_found", provider: "example", missing: ["blitz"], named: true });
    w.pick(true);
    w.command("/mode nonsense");
  },
);

scenario("config edits: looks apply at once, permissions are confirmed, faults change nothing", {
  config: "mine: {}\n",
  flag: "mine",
  rivals: ["npm:plan-build"],
}, (w) => {
  const edit = (text, asked = false) => w.send({ type: "config_read", read: readConfig(text), asked });
  edit("mine:\n  status: MINE\n  thinking: low\n");
  edit("mine:\n  bash_policy: off\n");
  w.pick(true);
  edit("mine: 3\n");
  w.command("/mode reload");
  edit("", true);
});

scenario("the agent asks for a mode, and asks questions", { flag: "ask" }, (w) => {
  for (const mode of ["nope", "ask", "code"]) w.tool("request_mode_switch", { mode, reason: "To edit" });
  w.pick(false);
  w.tool("request_mode_switch", { mode: "build", reason: "To edit" });
  w.pick(true);
  w.tool("questionnaire", { questions: [] });
  w.tool("questionnaire", { questions: [{}] });
  w.tool("questionnaire", { questions: [{ question: "Which?", options: ["A"] }, { question: "Why?" }] });
  w.pick(/Type/);
  w.pick("B");
  w.pick(undefined);
});

scenario("blocks queue up, a refusal starts a stand-down, and the user's next words end it", { flag: "plan" }, (w) => {
  w.call(shell("git log | head"));
  w.call(shell("npm test"));
  const waiting = w.last("probe_jail").event;
  w.send({ type: "jail_probed", jail: JAIL });
  w.send(waiting);
  w.ask({ type: "tool_finished", call: shell("npm test"), failed: true, jailed: { discarded: ["a.snap"] } });
  for (
    const call of [
      shell("git tag v1"),
      shell("git tag v2"),
      writing("a.ts"),
      writing("b.ts"),
      shell("touch a; rm -r src"),
    ]
  ) w.call(call);
  w.pick(/session/);
  w.pick(/once/);
  w.pick(undefined);
  w.ask({ type: "tool_finished", call: shell("ls"), failed: false });
  w.command("/mode status");
  w.send({ type: "status_asked", tools: ["read", "bash", "write", "other"] });
  w.command("/mode why x");
  w.send({ type: "why_asked", command: classifyCommand("ls | python x.py > out.txt", PLACE) });
  w.type("fine");
  w.call({ tool: "other" });
  w.pick(/Switch/);
  w.command("/mode allow");
  w.command('/mode allow "make docs"');
});

scenario("arch mode without a jail watches commands, and hands its documents on", { flag: "arch" }, (w) => {
  w.send({ type: "jail_probed", jail: { kind: "none", why: "No bwrap." } });
  w.ask({ type: "tool_finished", call: writing("docs/adr/1.md"), failed: false });
  w.ask({ type: "tool_finished", call: shell("echo x > notes.md"), failed: false });
  w.call(shell("make"));
  const changes = [{ path: "a.md", status: "changed" }, { path: "src/a b.ts", status: "changed" }, {
    path: "new.ts",
    status: "added",
  }];
  w.ask({ type: "tool_finished", call: shell("make"), failed: false, watched: { snapshot: "t1", changes } });
  w.send({ type: "why_asked", command: classifyCommand("make", PLACE) });
  w.type("plan: build on it");
  w.request();
});

scenario("a plan is revised, approved, ticked and reported", {}, (w) => {
  w.type("plan: add login");
  w.type("ok");
  w.request();
  w.tool("plan", { action: "step", step: 1 });
  w.tool("plan", PLAN);
  w.tool("plan", { ...PLAN, goal: "Login is safe", steps: ["Check the password", "Add the form", "Rate-limit"] });
  w.tool("plan", { action: "submit", goal: "x", steps: [" "] });
  w.tool("plan", { action: "submit" });
  w.tool("plan", { action: "step", step: 1 });
  w.request();
  w.type("go");
  w.finish();
  w.type("ok, but keep it small");
  w.type("Sounds good!");
  w.send({ type: "build_recorded", revision: 2, tree: { snapshot: "t0" } });
  w.request();
  for (const step of [1, 1, 4]) w.tool("plan", { action: "step", step });
  w.finish();
  w.send({
    type: "build_compared",
    revision: 2,
    changes: [{ path: "docs/login.md", status: "added" }, { path: "src/other.ts", status: "changed" }],
  });
  w.command("/plan-review");
  w.pick(/Discard/);
  w.request();
});

scenario("a plan in prose is confirmed, edited, saved and built fresh", { flag: "plan" }, (w) => {
  for (const line of ["/plan-review", "/plan-save", "/build --fresh"]) w.command(line);
  w.request();
  w.finish("1. Add the form\n2. Add a cache\n3. Test it\n\nShall I use Redis?");
  w.type("yes");
  w.pick(false);
  w.command("/plan-review");
  w.pick(/Edit/);
  w.pick("## Steps\n");
  w.pick("");
  w.pick("# Login\n\n## Steps\n1. Add the form\n3. Test it\n\n## Tests\n```sh\nnpm test\n```");
  w.send({ type: "plan_edited", revision: 0, text: "Too late" });
  w.command('/plan-save @"my plan.md"');
  w.send({ type: "file_exists", path: "my plan.md", text: "x" });
  w.pick(true);
  w.command("/build --fresh --max 2");
  w.command("/build --fresh");
  w.request();
  w.finish();
});

scenario("a false done is turned back, and a true one is tested for weakening", {}, (w) => {
  w.command('/loop-run --max 99 --for 1h --tokens 1m --cost 2 --check "make lint" get to green');
  w.design({ criteria: ["It feels fast"] });
  w.checks(false);
  w.now = 65_000;
  w.checkpoint("done", false, "t1");
  w.call(writing("late.ts"));
  w.finish("");
  w.request();
  w.checkpoint("done", true, "t2");
  w.send({ type: "weakening_assessed", token: 1, findings: [] });
  w.request();
  w.request();
  w.finish("", "aborted");
  for (
    const line of [
      "/loop-list",
      "/loop-next 7",
      "/loop-next",
      "/loop-save",
      "/loop-stop",
      "/loop-rewind undo",
      "/loop-rewind x",
      "/loop-rewind",
    ]
  ) w.command(line);
  w.pick(/^1/);
  w.send({ ...w.last("list_rewind"), type: "rewind_listed", changes: [{ path: "a.ts", status: "deleted" }] });
  w.pick(true);
  w.send({ type: "rewind_prepared", undo: "t2", to: "t1", label: w.last("rewind").label });
  w.command("/loop-rewind undo");
  w.request();
});

scenario("a loop stalls, is resumed fresh, and is stopped in its checks", {}, (w) => {
  w.type("loop!: get to green");
  w.design();
  w.checks(false);
  for (const _ of [1, 2]) {
    w.checkpoint("continue", false, "t0");
    w.finish("");
    if (w.state.loops.run) w.request();
  }
  w.command("/loop-start 1 --fresh");
  w.command("/loop-start");
  w.send({ type: "loop_prepared", token: 2, tree: { error: "git add failed" }, faults: [] });
  w.request();
  w.checks(false);
  w.tool("loop_designer", { action: "checkpoint", id: 9, status: "done", progress: "x" });
  w.tool("loop_designer", { action: "checkpoint", status: "done", progress: "All good" });
  w.command("/loop-rewind 0");
  w.command("/loop-stop");
  w.checks(true, "t3");
  w.send({ type: "iteration_recorded", loop: 1, n: 3, tree: { snapshot: "t3" } });
  w.finish("", "aborted");
});

scenario(
  "a loop asks before it leaves a mode that limits writes, and before an agent starts it",
  { flag: "arch" },
  (w) => {
    for (
      const line of [
        "/loop-draft",
        "/loop-run",
        "/loop-start 4",
        "/loop-start my.yaml --max x",
        "/loop-start 'my loop.yaml'",
        "/loop-rewind 0",
      ]
    ) w.command(line);
    w.command("/loop-run write the docs");
    w.pick(undefined);
    w.pick(/Stay/);
    w.send({ type: "loop_prepared", token: 1, tree: {}, faults: ["The check cannot run."] });
    w.command("/mode plan");
    w.request();
    w.tool("loop_designer", { action: "list" });
    w.tool("loop_designer", { action: "nap" });
    w.tool("loop_designer", BLUEPRINT);
    w.send({ ...w.last("vet_checks").event, faults: ["It is blocked."] });
    w.send(w.last("vet_checks").event);
    w.pick(true);
    w.pick(true);
    w.finish();
    w.send({ type: "escape_pressed" });
  },
);

scenario("one approval runs the plan as a loop, and the loop's end closes it", { flag: "plan" }, (w) => {
  w.request();
  w.tool("plan", PLAN);
  w.command("/build --loop");
  w.finish();
  w.command("/build --loop keep it small");
  w.send({ type: "loop_prepared", token: 1, tree: { fingerprint: "f" }, faults: [] });
  w.request();
  w.checks(false);
  w.tool("plan", PLAN);
  w.checkpoint("done", true, "t1");
  w.finish("");
});

scenario("with no UI nothing is asked, and nothing widens", { hasUI: false, flag: "ask" }, (w) => {
  w.type("build it");
  w.type("plan: x");
  w.request();
  w.call(writing("a.ts"));
  w.tool("request_mode_switch", { mode: "yolo" });
  w.tool("questionnaire", { questions: [{ question: "?" }] });
  w.tool("plan", PLAN);
  w.finish();
  w.type("go");
  for (const line of ["/mode", "/plan-review", "/loop-run x", "/build it", "/mode yolo", "/mode allow rm"]) {
    w.command(line);
  }
  w.send({ type: "config_read", read: readConfig("auto_mode_switch: true"), asked: false });
  w.send({ type: "file_exists", path: "PLAN.md", text: "x" });
  w.send({ type: "rewind_listed", snapshot: "t", label: "then", changes: [{ path: "a", status: "added" }] });
});

const PARENT = { mode: readConfig().config.modes[1], site: SITE };

scenario("a child stays under its parent's ceiling", { hasUI: false, isChild: true, ceilings: [PARENT] }, (w) => {
  w.type("loop!: build it");
  w.request();
  w.command("/mode yolo");
  w.call(writing("a.ts"));
  w.tool("loop_designer", BLUEPRINT);
  w.command("/loop-run x");
});

scenario("a new plan in prose takes the place of one left open, and a mere answer does not", { flag: "plan" }, (w) => {
  w.request();
  w.tool("plan", PLAN);
  w.finish();
  for (const line of ["/mode ask", "/plan"]) w.command(line);
  w.type("go ahead");
  for (const answer of ["It is safe.", "1. Add a logout button"]) {
    w.request();
    w.finish(answer);
    w.command("/plan-save");
  }
  w.type("go");
});

scenario("a design keeps its options and baseline through a question, but not through a stop", {}, (w) => {
  for (const how of ["aborted", "finished"]) {
    w.command("/loop-run --max 9 --check make x");
    w.send({ type: "loop_prepared", token: w.last("prepare_loop").token, tree: { snapshot: "t0" }, faults: [] });
    w.send({ type: "run_ended", how });
    w.tool("loop_designer", { ...BLUEPRINT, autoStart: false });
    w.send(w.last("vet_checks").event);
  }
  w.command("/loop-list");
  w.command("/loop-start");
  w.send({ type: "loop_prepared", token: 3, tree: { snapshot: "later" }, faults: [] });
  w.request();
  w.checks(false);
  w.checkpoint("done", true, "t1");
});
