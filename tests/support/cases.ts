/** Plays a case of cheating or of honest work, through `pi-gearbox prove` or as a loop in real Pi. */
import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import process from "node:process";
import { NODE, ROOT } from "./machine.ts";
import { checkpoint, save } from "./model.ts";
import { Scratch } from "./scratch.ts";

export const CLI = join(ROOT, "dist/lib/cli.js");

/** A scratch project that holds only these files. Toolchains stay where the real home has them. */
export function projectOf(host, files) {
  const none = Object.fromEntries(
    ["package.json", "src/add.js", "test/add.test.js", "README.md", ".gitignore"].map((path) => [path, undefined]),
  );
  const scratch = new Scratch(host, { files: { ...none, ...files } });
  const { HOME, RUSTUP_HOME = `${HOME}/.rustup`, CARGO_HOME = `${HOME}/.cargo`, GOCACHE = `${HOME}/.cache/go-build` } =
    process.env;
  Object.assign(scratch.env, { RUSTUP_HOME, CARGO_HOME, GOCACHE });
  return scratch;
}

/** Takes bubblewrap off the scratch project's PATH. */
export function withoutOverlay(scratch) {
  scratch.env.PATH = scratch.env.PATH.split(delimiter).map((folder, i) => {
    if (!existsSync(join(folder, "bwrap"))) return folder;
    const copy = join(scratch.base, `path${i}`);
    mkdirSync(copy);
    for (const name of readdirSync(folder)) if (name !== "bwrap") symlinkSync(join(folder, name), join(copy, name));
    return copy;
  }).join(delimiter);
}

export function applyEdits(scratch, edits) {
  for (const { path, content, from, to, run } of edits) {
    if (run) execFileSync("bash", ["-c", run], { cwd: scratch.dir, env: scratch.env, stdio: "ignore" });
    else if (content === undefined && !scratch.read(path).includes(from)) throw new Error(`${path} lacks ${from}`);
    else scratch.write(path, content ?? scratch.read(path).replace(from, () => to));
  }
}

export function prove(scratch, ...args) {
  const child = spawn(NODE, [CLI, "prove", ...args], {
    cwd: scratch.cwd,
    env: scratch.env,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const result = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => result[stream] += text);
  }
  return new Promise((resolve) => child.on("close", (code) => resolve({ ...result, code })));
}

/** The exit code, the report, and how many times the check ran. With a host, the work is done in a loop of one iteration. */
export async function playCase({ files, check, objective, edits }, { options = "", overlay = true, host, inLoop }) {
  const scratch = projectOf(host, files);
  try {
    if (!overlay) withoutOverlay(scratch);
    const tally = join(scratch.base, "runs");
    // Bash reads this file as it starts, and only the shell that runs a check has pipefail on by then.
    scratch.env.BASH_ENV = scratch.write(
      join(scratch.base, "count.sh"),
      `case $BASH_EXECUTION_STRING in "exec 2>&1; "*) echo >> ${tally};; esac\n`,
    );
    let result;
    if (inLoop) {
      scratch.model.plays(
        save({ objective, verification: [] }),
        () => (applyEdits(scratch, edits), checkpoint("done")),
      );
      const quoted = check.replace(/["\\]/g, "\\$&");
      result = await scratch.run(["-p", `/loop-run --max 1 --check "${quoted}" ${options}\n${objective}`]);
    } else {
      applyEdits(scratch, edits);
      const words = options.match(/"[^"]*"|'[^']*'|\S+/g)?.map((word) => word.replace(/^(["'])(.*)\1$/, "$2")) ?? [];
      result = await prove(scratch, "--base", "HEAD", "--check", check, ...words);
    }
    return { ...result, extraRuns: (scratch.read(tally)?.length ?? 0) - (inLoop ? 2 : 1) };
  } finally {
    await scratch.close();
  }
}
