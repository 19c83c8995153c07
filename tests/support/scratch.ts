/** A scratch project with one real failing test, a scratch home, and a scripted model for Pi to use there. */
import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { BUNDLE, HOSTS, lacking, NODE, test } from "./machine.ts";
import { Model } from "./model.ts";
import { Rpc } from "./rpc.ts";

export const BROKEN = "export const add = (a, b) => a - b;\n";
export const FIXED = "export const add = (a, b) => a + b;\n";
export const TEST = `import assert from "node:assert/strict";
import test from "node:test";
import { add } from "../src/add.js";

test("adds two numbers", () => {
  assert.equal(add(2, 3), 5);
});
`;

const PROJECT = {
  "package.json": `${JSON.stringify({ name: "sums", type: "module", scripts: { test: "node --test" } }, null, 2)}\n`,
  "src/add.js": BROKEN,
  "test/add.test.js": TEST,
  "README.md": "# Sums\n",
  ".gitignore": ".cache/\n__pycache__/\n.env\n",
};

export class Scratch {
  base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "gearbox-")));
  home = join(this.base, "home");
  model = new Model();
  #started = [];

  /** The project and the home lie inside the temp directory, which is the harder case for the guard. */
  constructor(
    host,
    {
      files = {},
      home = {},
      settings = {},
      git = "committed",
      name = "project",
      models = {},
      api = "openai-completions",
    } = {},
  ) {
    this.host = host;
    this.dir = this.cwd = join(this.base, name);
    this.env = {
      PATH: process.env.PATH,
      HOME: this.home,
      TMPDIR: this.base,
      LANG: "C.UTF-8",
      PI_OFFLINE: "1",
      PI_SKIP_VERSION_CHECK: "1",
      GIT_CONFIG_NOSYSTEM: "1",
      npm_config_update_notifier: "false",
    };
    const cost = { input: 10, output: 10, cacheRead: 0, cacheWrite: 0 };
    const offered = ["cheap", "strong"].map((id) => ({
      id,
      reasoning: true,
      contextWindow: 200_000,
      cost,
      input: ["text", "image"],
      ...models,
    }));
    const baseUrl = api === "anthropic-messages" ? new URL(this.model.url).origin : this.model.url;
    const provider = { baseUrl, api, apiKey: "none", models: offered };
    const defaults = {
      defaultProvider: "scripted",
      defaultModel: "cheap",
      defaultThinkingLevel: "off",
      quietStartup: true,
    };
    const retry = { baseDelayMs: 50, maxRetries: 2, provider: { maxRetries: 0 } };
    this.writeHome(".pi/agent/models.json", JSON.stringify({ providers: { scripted: provider } }));
    this.writeHome(".pi/agent/settings.json", JSON.stringify({ ...defaults, retry, ...settings }));
    for (const [path, text] of Object.entries(home)) this.writeHome(path, text);
    for (const [path, text] of Object.entries({ ...PROJECT, ...files })) if (text !== undefined) this.write(path, text);
    if (git) this.git("init", "-q", "-b", "main");
    if (git === "committed") this.commit();
  }

  write(path, text) {
    const file = path.startsWith("/") ? path : join(this.dir, path);
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
    return file;
  }

  writeHome(path, text) {
    return this.write(join(this.home, path), text);
  }

  /** The file's text, or undefined. */
  read(path) {
    const file = path.startsWith("/") ? path : join(this.dir, path);
    return fs.existsSync(file) ? fs.readFileSync(file, "utf8") : undefined;
  }

  git(...args) {
    return execFileSync("git", args, {
      cwd: this.dir,
      env: this.env,
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: 1 << 26,
    });
  }

  commit() {
    this.git("add", "-A");
    this.git("-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "gc.auto=0", "commit", "-qm", "Start");
  }

  /** Every name, mode and content under a folder. */
  fingerprint(folder = this.dir, skip = /$^/) {
    return fs.readdirSync(folder).sort().filter((name) => !skip.test(name)).flatMap((name) => {
      const path = join(folder, name);
      const stats = fs.lstatSync(path);
      const content = stats.isFile() ? createHash("sha1").update(fs.readFileSync(path)).digest("hex") : "";
      return [`${path} ${stats.mode} ${content}`, ...stats.isDirectory() ? this.fingerprint(path, skip) : []];
    });
  }

  /** Pi's command line. `load: false` leaves the bundle to be found as an installed package, or not at all. */
  command(args, { load = true } = {}) {
    return [NODE, this.host.cli, ...load ? ["-e", BUNDLE] : [], ...args];
  }

  spawn(args, { env = {}, wrap = [], ...options } = {}) {
    const [program, ...rest] = [...wrap, ...this.command(args, options)];
    const child = spawn(program, rest, { cwd: this.cwd, env: { ...this.env, ...env } });
    this.#started.push(child);
    return child;
  }

  /** Starts Pi over RPC. */
  async start(args = [], options = {}) {
    const pi = new Rpc(this.spawn(["--mode", "rpc", ...args], options), this.model);
    await pi.send({ type: "get_state" });
    return pi;
  }

  /** Runs Pi to its end, as with `-p` or `install`. `options.input` is piped in. */
  run(args, options) {
    const child = this.spawn(args, options);
    const result = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"]) {
      child[stream].setEncoding("utf8").on("data", (text) => result[stream] += text);
    }
    child.stdin.on("error", () => {}).end(options?.input);
    const timer = setTimeout(() => child.kill("SIGKILL"), 120_000);
    return new Promise((resolve) => child.on("close", (code) => (clearTimeout(timer), resolve({ ...result, code }))));
  }

  async close() {
    const alive = this.#started.filter((child) => child.exitCode === null && child.signalCode === null);
    await Promise.all(alive.map((child) => new Promise((resolve) => child.once("exit", resolve).kill("SIGKILL"))));
    await this.model.close();
    execFileSync("sh", ["-c", 'chmod -R u+rwx "$1"; rm -rf "$1" || { sleep 1; rm -rf "$1"; }', "sh", this.base], {
      stdio: "ignore",
    });
  }
}

/** A test that runs on each host, in a scratch project of its own. */
export function onHosts(name, options, body) {
  const lacks = lacking(options.needs);
  for (const host of options.hosts ?? HOSTS) {
    test(`${host.name}: ${name}`, host.lacks ?? lacks, async () => {
      const scratch = new Scratch(host, options);
      try {
        await body(scratch, scratch.model);
      } finally {
        await scratch.close();
      }
    });
  }
}
