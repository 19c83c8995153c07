/** The core in a session with no machine behind it, which keeps a readable transcript of events and their effects. */
import { readPlanText } from "../../core/approval/reading.ts";
import { describeRevision } from "../../core/markdown/revision.ts";
import { trace } from "../../core/step.ts";
import { BUILTIN_CONFIG, classifyCommand, initialState, parseConfig, siteOf, writeEntry } from "../../mod.ts";

export const PLACE = { cwd: "/project", home: "/home/user", tempDir: "/tmp" };
export const SITE = {
  ...siteOf(PLACE),
  inGit: true,
  protectedPaths: ["/home/user/.pi/modes", "/project/.pi/settings.json"],
  protectedFolders: ["/home/user/.pi", "/project/.pi"],
};
export const JAIL = { kind: "overlay", program: "bubblewrap" };

export const PLAN = {
  action: "submit",
  goal: "Login works",
  steps: ["Add the form", "Check the password"],
  files: ["src/login.ts", "docs/ (new)"],
  tests: ["npm test"],
  risks: ["Lockouts"],
};
export const BLUEPRINT = {
  action: "save",
  objective: "Green",
  verification: ["npm test"],
  reflectionCadence: "Often",
  stopRules: ["A test is wrong"],
  nextPrompt: "Begin",
  autoStart: true,
};

export const readConfig = (text) =>
  parseConfig(BUILTIN_CONFIG, text === undefined ? [] : [{ kind: "user", path: "config.yaml", text }]);
export const shell = (command) => ({ tool: "bash", text: command, command: classifyCommand(command, PLACE) });
export const writing = (path, tool = "write") => ({
  tool,
  paths: [{ path: path.startsWith("/") ? path : `/project/${path}`, kind: "file" }],
});
export const result = (command, passed) => ({
  command,
  passed,
  summary: passed ? "passed" : "exit 1",
  tail: passed ? "" : "1 failing",
});

/** The effects that only read Markdown, which are answered at once. */
const READERS = {
  read_plan: ({ text, purpose }) => (
    { type: "plan_read", purpose, reading: readPlanText(text, purpose.type === "edit" ? purpose : undefined) }
  ),
  describe_plan: ({ plan, before, call, then }) => (
    {
      type: "plan_described",
      text: plan.text,
      changes: before && describeRevision(before, plan),
      mentions: [],
      call,
      then,
    }
  ),
};

const UNSHOWN = ["reading", "setup", "read", "history", "messages", "blueprint", "fault", "entries", "notices"];

function brief(value) {
  const { type, id: _id, now: _now, ...rest } = value;
  const short = (key, item) => {
    if (key === "call" && item?.tool) {
      return item.text ?? [item.tool, ...(item.paths ?? []).map(({ path }) => path)].join(" ");
    }
    if (UNSHOWN.includes(key) || (key === "command" && item.parts)) return undefined;
    if (key !== "entry") return item;
    return item.type === "notice"
      ? `notice of ${Object.keys(item.about)}`
      : item.type === "mode"
      ? `mode ${item.mode}`
      : item.type;
  };
  const texts = Object.entries(rest).filter(([, item]) => typeof item === "string" && item.includes("\n"));
  for (const [key] of texts) delete rest[key];
  const fields = JSON.stringify(rest, short).slice(1, -1).replace(/"(\w+)":/g, "$1: ").replace(/,(?=\w+: )/g, ", ");
  return [
    `${type} ${fields}`.trim(),
    ...texts.flatMap(([, text]) => text.split("\n").map((line) => `  | ${line}`.trimEnd())),
  ];
}

export class World {
  history = [];
  messages = [];
  effects = [];
  now = 0;
  #steps = [];
  #ids = 0;

  constructor({ config, history = [], previous, ...setup } = {}) {
    this.state = initialState(BUILTIN_CONFIG);
    this.history = [...history];
    this.send({
      type: "session_started",
      setup: { ...SITE, hasUI: true, isChild: false, ceilings: [], ...setup },
      read: readConfig(config),
      history,
      model: { model: "own", thinking: "off" },
      previous,
    });
  }

  send(input) {
    const effects = this.step(input);
    return [
      ...effects,
      ...effects.flatMap((effect) => effect.type in READERS ? this.send(READERS[effect.type](effect)) : []),
    ];
  }

  step(input) {
    const [state, outputs] = trace(this.state, { ...input, now: this.now });
    const effects = outputs.filter(({ type }) => type !== "raise");
    this.state = state;
    this.effects.push(...effects);
    this.#steps.push([input, outputs, this.messages.length]);
    for (const { type, entry } of effects) {
      if (type === "store") this.history.push({ type: "stored", data: JSON.parse(JSON.stringify(writeEntry(entry))) });
    }
    return effects;
  }

  /** Sends an input that expects a reply. */
  ask(event) {
    return this.send({ ...event, id: String(++this.#ids) });
  }

  last(type) {
    return this.effects.findLast((effect) => effect.type === type);
  }

  command(line) {
    const [, name, args] = /^\/(\S+) ?(.*)$/s.exec(line);
    return this.send({ type: "command_given", name, args });
  }

  type(text) {
    return this.ask({ type: "user_typed", text });
  }

  /** Starts a turn if there is none, and makes a request. */
  request() {
    if (!this.inTurn) this.send({ type: "turn_started" });
    this.messages.push({ key: `m${this.messages.length}`, role: this.inTurn ? "other" : "user" });
    this.inTurn = true;
    if (this.ask({ type: "request_starting" }).some(({ type }) => type === "pass_request")) this.context();
  }

  context() {
    return this.ask({ type: "context_built", messages: this.messages });
  }

  finish(text = "Done.", how = "finished") {
    this.send({ type: "reply_received", text, tokens: 1000, cost: 0.01 });
    this.messages.push({ key: `m${this.messages.length}`, role: "other" });
    this.inTurn = false;
    return this.send({ type: "turn_ended", how });
  }

  tool(tool, input) {
    return this.ask({ type: "own_tool_called", tool, input });
  }

  call(call) {
    return this.ask({ type: "tool_called", call });
  }

  /** Answers the last dialog: with a pattern for a choice, a yes or no, a text, or nothing. */
  pick(given) {
    const { dialog, question } = this.last("open_dialog");
    const answer = given instanceof RegExp ? question.choices.findIndex((label) => given.test(label)) : given;
    if (answer === -1) throw new Error(`${given} is none of ${question.choices}`);
    return this.send({ type: "dialog_answered", dialog, answer });
  }

  get mode() {
    return this.state.modes.current;
  }

  /** How the latest loop ended, or "running". */
  get outcome() {
    return this.state.loops.run ? "running" : this.state.loops.loops.at(-1)?.outcome?.kind;
  }

  get dialogs() {
    return this.effects.filter(({ type }) => type === "open_dialog").map(({ question }) => question);
  }

  /** All that the user has been told. */
  get shown() {
    return this.effects.filter(({ type }) => type === "notify" || type === "print").map(({ text }) => text).join("\n");
  }

  /** Lets a requested loop begin: its checks can run, and its first snapshot is taken. */
  prepare(snapshot = "t0") {
    if (this.state.approval.vetting) this.send({ type: "plan_vetted", faults: [] });
    this.snapshot(snapshot);
    this.vet();
  }

  /** Answers the last request for a snapshot. With null, it failed. */
  snapshot(snapshot, { occasion } = this.last("take_snapshot") ?? {}) {
    const tree = snapshot ? { snapshot } : { error: "git failed" };
    if (occasion) this.send({ type: "snapshot_taken", occasion, tree });
  }

  vet(faults = [], value) {
    return this.send({ type: "checks_vetted", vetting: this.last("vet_checks").vetting, faults, value });
  }

  /** Takes a requested loop as far as its first checks. */
  design(blueprint = {}) {
    this.prepare();
    this.request();
    this.tool("loop_designer", { ...BLUEPRINT, ...blueprint });
    this.vet();
    this.finish("");
    this.request();
  }

  /** Answers running checks: all alike, or each by a list. */
  checks(passed, tree = "t0", { run, checks, value } = this.last("run_checks")) {
    checks.forEach(({ command }, i) =>
      this.send({ type: "check_finished", run, result: result(command, passed[i] ?? passed) })
    );
    const state = { snapshot: tree };
    const effects = this.send({ type: "checks_finished", run, before: state, after: state, value });
    if (effects.some(({ type }) => type === "pass_request")) this.context();
  }

  /** Answers the proofs of a "done", if they were asked for. */
  prove(verdict = "pass", test = "adds") {
    const { run } = this.last("prove") ?? {};
    const findings = verdict === "fail" ? [{ file: "a.test.js", line: 3, test, text: "is now skipped" }] : [];
    const proofs = [{ name: "ledger", verdict, summary: verdict, findings }, {
      name: "control",
      verdict: "pass",
      summary: "pass",
      findings: [],
    }];
    return run ? this.send({ type: "proofs_finished", run, proofs }) : [];
  }

  /** Lets the closing report be printed. */
  report(files = [{ path: "src/a.ts", status: "changed", added: 3, removed: 1 }]) {
    return this.send({ type: "report_gathered", loop: this.last("gather_report").loop, files });
  }

  /** Lets this many seconds pass. */
  wait(seconds) {
    this.now += seconds * 1000;
    return this.send({ type: "clock_ticked" });
  }

  fail(error, more) {
    this.inTurn = false;
    return this.send({ type: "turn_ended", how: "failed", error, ...more });
  }

  get phase() {
    return this.state.loops.run?.phase;
  }

  get loop() {
    return this.state.loops.loops.at(-1);
  }

  checkpoint(status, passed, tree, nextPrompt = "Go on") {
    this.tool("loop_designer", { action: "checkpoint", status, progress: `Said ${status}`, nextPrompt });
    this.checks(passed, tree);
  }

  /** Each input, and under it all that it caused. A signal is marked with an arrow. */
  toString() {
    const shown = (output, messages) => {
      const { type, view, signal, drop, notices, question } = output;
      if (type === "raise") return [`→ ${signal.type}`];
      if (type === "hand_down" || type === "announce") return [];
      if (type === "show") return brief({ type, text: [view.status, ...view.plan, ...view.loop].join("\n") });
      if (type === "open_dialog") return brief(question);
      if (type !== "use_context") return brief(output);
      return brief({
        type,
        drop,
        news: notices.filter(({ after }) => after === messages - 1).map(({ text }) => text).join("\n"),
      });
    };
    const lines = this.#steps.flatMap(([input, outputs, messages]) => [
      ...brief(input),
      ...outputs.flatMap((output) => shown(output, messages)).map((line) => `    ${line}`),
    ]);
    // The snapshot file would escape each of these.
    return lines.join("\n").replace(/\\?["`]/g, "'");
  }
}

/** A test that plays a scenario, and holds its transcript. */
export function transcript(name, options, play) {
  Deno.test(name, async (t) => {
    const world = new World(options);
    play(world);
    await t.assertSnapshot(String(world));
  });
}

/** A loop in its first iteration, whose checks failed before any work. */
export function looping(options = "", blueprint = {}, setup = {}) {
  const world = new World(setup);
  world.command(`/loop-run ${options} x`);
  world.design(blueprint);
  world.checks(false);
  return world;
}

/** A session in plan mode, whose plan awaits approval. */
export function planned(setup = {}) {
  const world = new World(setup);
  world.command("/plan");
  world.request();
  world.tool("plan", PLAN);
  world.finish();
  return world;
}
