/** What this machine can run. A test that needs more is skipped, with the reason in its name. */
import { execFileSync, spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

export const ROOT = dirname(dirname(dirname(fileURLToPath(import.meta.url))));
export const BUNDLE = join(ROOT, "dist/pi-gearbox.js");
export const NODE = execFileSync("node", ["-p", "process.execPath"], { encoding: "utf8" }).trim();

const [major, minor] = execFileSync(NODE, ["-p", "process.versions.node"], { encoding: "utf8" }).split(".").map(Number);

function host(name, installedAs, cli, lacks) {
  const folder = join(ROOT, "node_modules", installedAs);
  return {
    name,
    isNew: name !== "Pi 0.73",
    cli: join(folder, cli),
    examples: join(folder, "examples/extensions"),
    lacks,
  };
}

export const OLD = host("Pi 0.73", "@mariozechner/pi-coding-agent", "dist/cli.js");
const OLD_NODE = major * 100 + minor < 2219 ? "needs Node 22.19" : undefined;
export const MIDDLE = host("Pi 0.84", "pi-0.84", "dist/bundle/cli.js", OLD_NODE);
export const NEW = host("Pi 1.11", "@earendil-works/pi-coding-agent", "dist/bundle/cli.js", OLD_NODE);
export const HOSTS = [OLD, NEW];
/** For what differs between versions. `PI_CLI`, the path of another Pi's cli.js, runs those tests on that one instead. */
export const EVERY_HOST = process.env.PI_CLI
  ? [{ name: "PI_CLI", isNew: true, cli: process.env.PI_CLI }]
  : [OLD, MIDDLE, NEW];

const works = (program, ...args) => spawnSync(program, args).status === 0;
const OVERLAY = ["--overlay-src", join(ROOT, "modes"), "--tmp-overlay", join(ROOT, "modes")];

const NEEDS = {
  jail: () =>
    !works("bwrap", "--ro-bind", "/", "/", "--unshare-net", "--unshare-pid", ...OVERLAY, "true") &&
    "needs bubblewrap 0.11",
  tmux: () => !works("tmux", "-V") && "needs tmux",
  ripgrep: () => !works("rg", "-V") && "needs ripgrep",
  python: () => !works("python3", "-c", "import unittest") && "needs python3",
  linux: () => Deno.build.os !== "linux" && "needs Linux",
};

export function lacking(needs = []) {
  return needs.map((need) => NEEDS[need]()).find(Boolean);
}

export function test(name, lacks, body) {
  Deno.test({
    name: lacks ? `${name} (skipped: ${lacks})` : name,
    ignore: !!lacks,
    sanitizeOps: false,
    sanitizeResources: false,
    fn: body,
  });
}

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Waits until `condition` gives something, and returns that. */
export async function until(condition, describe = () => String(condition), patience = 40_000) {
  for (const deadline = Date.now() + patience; Date.now() < deadline; await sleep(15)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${describe()}`);
}

/** Whether some process has `word` in its command line. */
export function isRunning(word) {
  return execFileSync("ps", ["-eww", "-o", "args"], { encoding: "utf8" }).includes(word);
}

/** Gives a program JSON on its input. The shell writes it, as Deno loses the exit code of a child that does not read. */
export function runWithInput(program, args, input, options) {
  const script = 'printf %s "$0" 2>/dev/null | "$@"';
  return spawnSync("/bin/sh", ["-c", script, JSON.stringify(input), program, ...args], {
    encoding: "utf8",
    ...options,
  });
}
