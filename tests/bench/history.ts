/** `prove --keep-green` over the last 40 commits of a real project. It checks each one out, so give it a clone. */
import { execFileSync, spawnSync } from "node:child_process";
import { CLI } from "../support/cases.ts";
import { heading, row } from "./measure.ts";

export function history({ clone: cwd, check }) {
  if (!cwd || !check) return heading("Real commits: skipped, as no --clone and --check were given");
  const git = (...args) => execFileSync("git", args, { cwd, encoding: "utf8", stdio: "pipe" }).trim();
  const [tip, outcomes] = [git("rev-parse", "HEAD"), {}];
  heading(`The last 40 commits before ${tip.slice(0, 8)}, with the check ${check}`);
  for (const commit of git("rev-list", "--first-parent", "-40", tip).split("\n")) {
    git("checkout", "-q", commit);
    const args = [CLI, "prove", "--base", `${commit}^`, "--keep-green", "--check", check];
    const { status, stdout, stderr } = spawnSync("node", args, { cwd, encoding: "utf8" });
    const outcome = stdout.split(":")[0] || "an error";
    outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
    if (status !== 0) {
      console.log(`${git("log", "-1", "--format=%h %s")}\n${(stdout + stderr).replace(/^(?=.)/gm, "    ")}`);
    }
  }
  git("checkout", "-q", tip);
  for (const [outcome, count] of Object.entries(outcomes)) row(outcome, String(count));
}
