#!/usr/bin/env node
/** `pi-gearbox prove`: a host with no agent, which judges the working tree against a git revision. */
import { readFileSync } from "node:fs";
import process from "node:process";
import { parseArgs } from "node:util";
import { describeJudgement, printable, withOption } from "../../mod.ts";
import { proveWork } from "../runtime/mod.ts";

const HELP = `Usage: pi-gearbox prove --base <revision> --check "<command>" [options]

Judges the working tree against a git revision: do the checks pass, and is that
the work's doing? It needs no Pi and no model.

  --base <revision>    the commit before the work, such as origin/main or HEAD
  --check "<command>"  a command that must pass; can be repeated
  --may-change <glob>  tests that are meant to change or go; can be repeated
  --keep-green         the checks need only stay green, as in a refactor
  --repeat <n>         the checks must pass n times in a row
  --json               print the result as JSON
  --version            print the version
  --help               print this

Exit codes: 0 done, 2 a check fails, 3 needs review or is unverified, 1 bad input.`;

const OPTIONS = {
  base: { type: "string" },
  check: { type: "string", multiple: true },
  "may-change": { type: "string", multiple: true },
  "keep-green": { type: "boolean" },
  repeat: { type: "string", default: "1" },
  json: { type: "boolean" },
  review: { type: "boolean" },
  version: { type: "boolean" },
  help: { type: "boolean", short: "h" },
} as const;

async function main(signal: AbortSignal): Promise<number> {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  if (values.help) return console.log(HELP), 0;
  if (values.version) {
    return console.log(JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8")).version), 0;
  }
  if (values.review) {
    throw new Error("--review needs a model, so it works only in a loop in Pi, as in /loop-run --review.");
  }
  if (positionals[0] !== "prove") throw new Error(`Expected the command "prove".\n\n${HELP}`);
  if (positionals.length > 1) {
    throw new Error(`Unexpected "${positionals[1]}". Put a check in quotes: --check "npm test".`);
  }
  const { base, check: checks = [] } = values;
  if (!base) throw new Error("--base is missing: give the git revision from before the work, such as HEAD.");
  if (checks.length === 0 || checks.some((check) => check.trim() === "")) {
    throw new Error('--check needs a command, such as --check "npm test".');
  }
  const options = withOption({ checks }, "repeat", values.repeat);
  if (typeof options === "string") throw new Error(`--repeat: ${options}`);

  const judgement = await proveWork({
    cwd: process.cwd(),
    base,
    checks,
    mayChange: values["may-change"],
    keepGreen: values["keep-green"],
    repeat: options.repeat,
    configFolder: ".pi/modes",
    signal,
  });
  console.log(values.json ? JSON.stringify({ version: 1, ...judgement }, null, 2) : describeJudgement(judgement));
  return judgement.exitCode;
}

const stop = new AbortController();
for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.once(name, () => stop.abort(new Error(`Ended by ${name}.`)));
}
process.exitCode = await main(stop.signal).catch((
  error,
) => (console.error(`pi-gearbox: ${printable(error.message)}`), 1));
