/** The core in a session with no machine behind it, which keeps a readable transcript of events and their effects. */
import { BUILTIN_CONFIG, classifyCommand, initialState, parseConfig, siteOf, step, writeEntry } from "../../mod.ts";

export const PLACE = { cwd: "/project", home: "/home/user", tempDir: "/tmp" };
export const SITE = {
  ...siteOf(PLACE),
  inGit: true,
  protectedPaths: ["/home/user/.pi/modes", "/project/.pi/settings.json"],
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

function brief(value) {
  const { type, id: _id, now: _now, token: _token, ...rest } = value;
  const short = (key, item) => {
    if (key === "call") return item.text ?? [item.tool, ...(item.paths ?? []).map(({ path }) => path)].join(" ");
    if (
      ["host", "read", "history", "messages", "blueprint", "fault"].includes(key) || (key === "command" && item.parts)
    ) return undefined;
    if (["event", "yes", "no", "dismissed"].includes(key)) return item?.type;
    if (key === "choices") return item.map(({ label }) => label);
    if (key === "entry") {
      return item.type === "notice"
        ? `notice of ${Object.keys(item.about)}`
        : item.type === "mode"
        ? `mode ${item.mode}`
        : item.type;
    }
    return item;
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
  transcript = [];
  history = [];
  messages = [];
  effects = [];
  now = 0;
  #ids = 0;

  constructor({ config, history = [], rivals = [], previous, ...host } = {}) {
    this.state = initialState(BUILTIN_CONFIG);
    this.history = [...history];
    this.send({
      type: "session_started",
      host: { ...SITE, hasUI: true, isChild: false, ceilings: [], ...host },
      read: readConfig(config),
      history,
      model: { model: "own", thinking: "off" },
      rivals,
      previous,
    });
  }

  send(event) {
    const [state, effects] = step(this.state, { ...event, now: this.now });
    this.state = state;
    this.effects.push(...effects);
    this.transcript.push(brief(event).join("\n"));
    for (const effect of effects) {
      if (effect.type === "store") {
        this.history.push({ type: "stored", data: JSON.parse(JSON.stringify(writeEntry(effect.entry))) });
      }
      const shown = effect.type === "show"
        ? { type: "show", text: [effect.view.status, ...effect.view.plan, ...effect.view.loop].join("\n") }
        : effect.type === "use_context"
        ? {
          type: "use_context",
          drop: effect.drop,
          news: effect.notices.filter(({ after }) => after === this.messages.length - 1).map(({ text }) => text).join(
            "\n",
          ),
        }
        : effect;
      if (!["bequeath", "announce"].includes(effect.type)) {
        this.transcript.push(...brief(shown).map((line) => `    ${line}`));
      }
    }
    return effects;
  }

  /** Sends an event that expects a reply. */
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

  /** Starts a run if there is none, and makes a request. */
  request() {
    if (!this.inRun) this.send({ type: "run_started" });
    this.messages.push({ key: `m${this.messages.length}`, role: this.inRun ? "other" : "user" });
    this.inRun = true;
    if (this.ask({ type: "request_starting" }).some(({ type }) => type === "pass_request")) this.context();
  }

  context() {
    return this.ask({ type: "context_built", messages: this.messages });
  }

  finish(text = "Done.", how = "finished") {
    this.send({ type: "reply_received", text, tokens: 1000, cost: 0.01 });
    this.messages.push({ key: `m${this.messages.length}`, role: "other" });
    this.inRun = false;
    return this.send({ type: "run_ended", how });
  }

  tool(tool, input) {
    return this.ask({ type: "own_tool_called", tool, input });
  }

  call(call) {
    return this.ask({ type: "tool_called", call });
  }

  /** Answers the last dialog. */
  pick(answer) {
    const dialog = this.effects.findLast(({ type }) => ["choose", "confirm", "ask_text"].includes(type));
    const event = dialog.type === "confirm"
      ? (answer ? dialog.yes : dialog.no)
      : dialog.type === "ask_text"
      ? { ...dialog.event, text: answer }
      : answer
      ? dialog.choices.find(({ label }) => answer.test(label)).event
      : dialog.dismissed;
    return event ? this.send(event) : [];
  }

  get mode() {
    return this.state.modes.current;
  }

  /** How the latest loop ended, or "running". */
  get outcome() {
    return this.state.loops.run ? "running" : this.state.loops.loops.at(-1)?.outcome?.kind;
  }

  get dialogs() {
    return this.effects.filter(({ type }) => ["choose", "confirm", "ask_text"].includes(type));
  }

  /** All that the user has been told. */
  get shown() {
    return this.effects.filter(({ type }) => type === "notify" || type === "print").map(({ text }) => text).join("\n");
  }

  /** Lets a requested loop begin: its checks can run, and its first snapshot is taken. */
  prepare(snapshot = "t0") {
    const tree = { snapshot, fingerprint: snapshot };
    this.send({ type: "loop_prepared", token: this.last("prepare_loop").token, tree, faults: [] });
  }

  vet(faults = []) {
    return this.send({ ...this.last("vet_checks").event, faults });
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
  checks(passed, tree = "t0", { token, checks } = this.last("run_checks")) {
    checks.forEach(({ command }, i) =>
      this.send({ type: "check_finished", token, result: result(command, passed[i] ?? passed) })
    );
    const state = { snapshot: tree, fingerprint: tree };
    const effects = this.send({ type: "checks_finished", token, before: state, after: state });
    if (effects.some(({ type }) => type === "pass_request")) this.context();
  }

  /** Answers the proofs of a "done", if they were asked for. */
  prove(verdict = "pass") {
    const { token } = this.last("assess_weakening") ?? {};
    if (token) this.send({ type: "weakening_assessed", token, findings: verdict === "pass" ? [] : ["a skip"] });
  }

  checkpoint(status, passed, tree, nextPrompt = "Go on") {
    this.tool("loop_designer", { action: "checkpoint", status, progress: `Said ${status}`, nextPrompt });
    this.checks(passed, tree);
  }

  toString() {
    // The snapshot file would escape each of these.
    return this.transcript.join("\n").replace(/\\?["`]/g, "'");
  }
}
