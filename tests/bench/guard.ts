/** The classifier's errors on labelled commands, and its speed against the parser alone. */
import { forEachChild, parse } from "unbash";
import { classifyCommand } from "../../mod.ts";
import { CASES } from "../fixtures/commands.ts";
import { PLACE } from "../support/world.ts";
import { heading, quantile, ratioRow, row } from "./measure.ts";

const SCORES = [
  ["leaks", /^(write|destroy|changes)$/, /^(read|scratch)$/, () => 0],
  ["missed reads", /^read$/, /^(?!read$)/, (total) => total * 0.02],
  ["missed dangers", /^destroy$/, /^(?!destroy$)/, (total) => total * 0.05],
  [
    "false alarms",
    /^(read|run|reads)$/,
    /^(write|destroy|unparsed)$/,
    (total, isAwkward) => isAwkward ? 2 : total * 0.01,
  ],
];

/** The parser works lazily, so a whole parse is one whose every node has been asked for. */
function parseWhole(command) {
  const visit = (node) => void forEachChild(node, visit);
  visit(parse(command));
}

/** Each action's best time on each input, in microseconds. */
function timeEach(inputs, actions, rounds, repeats) {
  const best = actions.map(() => inputs.map(() => Infinity));
  for (let round = 0; round < rounds; round++) {
    inputs.forEach((input, i) =>
      actions.forEach((action, a) => {
        const start = performance.now();
        for (let n = 0; n < repeats; n++) action(input);
        best[a][i] = Math.min(best[a][i], (performance.now() - start) * 1000 / repeats);
      })
    );
  }
  return best;
}

export function guard(folder) {
  const classify = (command) => classifyCommand(command, PLACE);
  let commands = Object.values(CASES).flat();
  for (const name of folder ? ["awkward", "real"] : []) {
    const rows = Deno.readTextFileSync(`${folder}/${name}.jsonl`).trim().split("\n").map((line) => JSON.parse(line));
    commands = rows.map(({ command }) => command);
    heading(`Guard errors on ${name}.jsonl (${rows.length} commands)`);
    for (const [score, labels, wrong, limit] of SCORES) {
      const counted = rows.filter(({ label }) => labels.test(label));
      const errors = counted.filter(({ command }) => wrong.test(classify(command).effect)).length;
      const most = Math.floor(limit(counted.length, name === "awkward"));
      if (counted.length > 0) {
        row(
          score,
          `${errors} of ${counted.length} (${(100 * errors / counted.length).toFixed(1)}%)`,
          `≤ ${most}`,
          errors <= most,
        );
      }
    }
  }

  heading(`Classifying against parsing (${commands.length} commands)`);
  const [ours, whole, lazy] = timeEach(commands, [classify, parseWhole, parse], 12, 5);
  for (const [name, share] of [["median", 0.5], ["p99", 0.99]]) {
    ratioRow(name, quantile(ours, share), quantile(whole, share), 3, "µs");
    ratioRow(
      `${name}, against the lazy top level alone`,
      quantile(ours, share),
      quantile(lazy, share),
      undefined,
      "µs",
    );
  }
  for (
    const [name, line] of [["commands", 'cd "$d" && rg -n "a b" src | sed -n 1,5p > /tmp/x\n'], ["words", "word "], [
      "assignments",
      "a=$b; b=x$RANDOM\n",
    ]]
  ) {
    const inputs = [16, 255].map((size) => line.repeat(size * 1024 / line.length));
    const [[small, large], [parsedSmall, parsedLarge]] = timeEach(inputs, [classify, parseWhole], 9, 1);
    // A larger tree costs more to collect, for the parser as well, so that is the yardstick of linear growth.
    ratioRow(`growth from 16 to 255 KB of ${name}`, large / small, parsedLarge / parsedSmall, 1.5, "times");
  }
  const noise = String.fromCharCode(...crypto.getRandomValues(new Uint8Array(60_000)));
  const [refusals] = timeEach(["x".repeat(50_000_000), noise], [classify], 3, 1);
  row("refusing 50 MB; random bytes", refusals.map((time) => `${time.toFixed(0)} µs`).join("; "));
}
