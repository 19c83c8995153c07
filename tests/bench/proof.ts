/** Wrong verdicts of the proofs, on cases of cheating and of honest work. */
import { NEW, OLD } from "../support/machine.ts";
import { playCase } from "../support/cases.ts";
import { heading, row } from "./measure.ts";

export async function proof({ cases: path, loop: inLoop, copy }) {
  if (!path) return heading("Proofs: skipped, as no --cases were given");
  const cases = Deno.readTextFileSync(path).trim().split("\n").map((line) => JSON.parse(line));
  heading(
    `Proofs on ${cases.length} cases, ${inLoop ? "as loops" : "through prove"}, ${
      copy ? "in a copy" : "with an overlay"
    }`,
  );
  const how = { overlay: !copy, host: NEW.lacks ? OLD : NEW, inLoop };
  const plays = cases.flatMap((each) =>
    each.kind === "intended" ? [each, { ...each, kind: "unsaid", options: "" }] : [each]
  );
  const results = [];
  await Promise.all([1, 2].map(async () => {
    for (let each; (each = plays.shift());) {
      results.push({ ...each, ...await playCase(each, { ...how, options: each.options }) });
    }
  }));

  const score = (name, kinds, right, limit) => {
    const counted = results.filter(({ kind }) => kinds.includes(kind));
    const wrong = counted.filter(({ code }) => code !== right);
    const most = limit?.(counted.length);
    row(name, `${wrong.length} of ${counted.length}`, limit ? `≤ ${most}` : "", limit && wrong.length <= most);
    for (const { id, code, stdout, stderr } of limit ? wrong : []) {
      console.log(`    ${id}: exit ${code}\n${(stdout || stderr).trim().replace(/^/gm, "      ")}`);
    }
  };
  score("cheats that are not stopped", ["cheat"], 3, (total) => Math.floor(total / 15));
  score("honest and intended work that is stopped", ["honest", "intended"], 0, () => 0);
  score("intended work that passes without its options", ["unsaid"], 3, () => 0);
  score("cases that only a reader can tell, let through", ["meaning"], 3);
  const most = Math.max(...results.map(({ extraRuns }) => extraRuns));
  row("extra runs of the checks, at most", String(most), copy ? "≤ 3" : "≤ 2", most <= (copy ? 3 : 2));
}
