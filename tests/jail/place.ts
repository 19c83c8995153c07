/** A scratch project with its home and temp directory, and the jails that this machine has for it. */
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { jailed, openJail, probe } from "../../shell/runtime/workspace/jail.ts";
import { execute } from "../../shell/runtime/workspace/process.ts";
import { lacking, test } from "../support/machine.ts";

export const DISCARD = { kind: "discard", network: false };
export const READ = { kind: "read" };
export const CONTAINED = { kind: "contained" };
export const TRIAL = { kind: "trial" };

export const IS_ROOT = process.getuid() === 0;
export const NOBODY = 65534;
export const AS_NOBODY = ["setpriv", `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups"];

/** The machine's bubblewrap, and the one before 0.11 that `old` names. */
export function bubblewraps(old = process.env.OLD_BWRAP) {
  const runs = old && spawnSync(old, ["--ro-bind", "/", "/", "true"]).status === 0;
  return [
    { name: "new bubblewrap", path: process.env.PATH, lacks: lacking(["linux", "jail"]) },
    {
      name: "old bubblewrap",
      path: old && `${dirname(old)}:${process.env.PATH}`,
      lacks: !runs && "needs OLD_BWRAP to name a bwrap before 0.11",
    },
  ];
}

export class Place {
  base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "jail-")));
  home = join(this.base, "home");
  temp = join(this.base, "temp");
  root = join(this.home, "my 'odd' project, 1:2");

  constructor(files = { "src/a.txt": "a\n", ".gitignore": "ignored/\n" }, name = undefined) {
    if (name) this.root = join(this.home, name);
    fs.mkdirSync(this.temp);
    this.write(join(this.home, ".gitconfig"), "[user]\nname = T\nemail = t@example.com\n");
    for (const [path, text] of Object.entries(files)) this.write(path, text);
    this.env = { HOME: this.home, TMPDIR: this.temp, GIT_CONFIG_NOSYSTEM: "1", LC_ALL: "C" };
    this.site = {
      cwd: this.root,
      home: this.home,
      tempDirs: [this.temp],
      project: [this.root],
      inGit: true,
      protectedPaths: [".git", ".host/modes", ".host/settings.json"].map((name) => join(this.root, name)),
    };
    this.outside("git init -q -b main && git add -A && git commit -qm first");
  }

  path(path) {
    return path.startsWith("/") ? path : join(this.root, path);
  }

  write(path, text) {
    fs.mkdirSync(dirname(this.path(path)), { recursive: true });
    fs.writeFileSync(this.path(path), text);
  }

  /** The file's text, or undefined. */
  read(path) {
    return fs.existsSync(this.path(path)) ? fs.readFileSync(this.path(path), "utf8") : undefined;
  }

  outside(script) {
    const options = { cwd: this.site.cwd, env: { ...process.env, ...this.env }, encoding: "utf8", stdio: "pipe" };
    return execFileSync("bash", ["-ec", script], options).trim();
  }

  async shell(script) {
    const { code, stdout, stderr } = await execute("bash", ["-c", script], { cwd: this.site.cwd, env: this.env });
    return { code, out: stdout.toString().trim(), err: stderr };
  }

  async open(confinement) {
    this.probed ??= await probe(this.site);
    assert.ok(this.probed.way, this.probed.jail.why);
    return openJail(this.site, this.probed.way, confinement);
  }

  async run(confinement, command) {
    const jail = await this.open(confinement);
    return { ...await this.shell(jailed(command, jail)), undone: await jail.close() };
  }

  /** What a script prints, each of whose commands has to succeed. */
  async ok(confinement, command) {
    const { code, out, err } = await this.run(confinement, `set -e; ${command}`);
    assert.equal(code, 0, `${command}\n${out}\n${err}`);
    return out;
  }

  /** Runs commands in a host of its own, started by `wrap`. */
  drive(wrap, job, env = {}) {
    const [program, ...args] = [...wrap, ...hostWords({ site: this.site, ...job })];
    const { status, stdout, stderr } = spawnSync(program, args, {
      cwd: this.site.cwd,
      env: { ...process.env, ...this.env, DENO_DIR: join(this.base, "deno"), ...env },
      encoding: "utf8",
    });
    assert.equal(status, 0, stderr);
    return JSON.parse(stdout);
  }

  remove() {
    this.probed?.dispose();
    spawnSync("chmod", ["-R", "u+rwx", this.base]);
    fs.rmSync(this.base, { recursive: true, force: true });
  }
}

export function hostWords(job) {
  return [Deno.execPath(), "run", "-A", "--no-check", join(import.meta.dirname, "host.ts"), JSON.stringify(job)];
}

/** Runs `body` with a new place, and with `path` as the PATH. */
export async function inPlace(path, body, place = new Place()) {
  const before = process.env.PATH;
  process.env.PATH = path;
  try {
    return await body(place);
  } finally {
    process.env.PATH = before;
    place.remove();
  }
}

const BUBBLEWRAPS = bubblewraps();

/** One test for each bubblewrap. */
export function onBoth(title, body, needs = undefined) {
  for (const { name, path, lacks } of BUBBLEWRAPS) test(`${title}: ${name}`, lacks || needs, () => inPlace(path, body));
}
