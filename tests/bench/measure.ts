/** Timing, and the printing of results. Times are only compared within one run. */

export function quantile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

export const median = (values) => quantile(values, 0.5);

/** Milliseconds that one call takes. */
export async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** The mean of the middle half: as steady as the median, but finer where Pi gives only whole milliseconds. */
function typical(values) {
  const quarter = Math.floor(values.length / 4);
  const middle = values.toSorted((a, b) => a - b).slice(quarter, values.length - quarter);
  return middle.reduce((sum, value) => sum + value) / middle.length;
}

/** Each action's typical measurement, taken in turns so that a busy machine slows all alike. */
export async function inTurns(rounds, ...actions) {
  const values = actions.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, action] of actions.entries()) values[i].push(await action());
  }
  return values.map(typical);
}

export function heading(text) {
  console.log(`\n${text}`);
}

/** `holds` is undefined for a figure with no target. */
export function row(name, value, target = "", holds = undefined) {
  console.log(`  ${name.padEnd(50)}${value.padEnd(38)}${target}${holds === false ? "  MISSED" : ""}`.trimEnd());
  if (holds === false) Deno.exitCode = 1;
}

export function ratioRow(name, ours, theirs, limit, unit = "ms") {
  const value = `${(ours / theirs).toFixed(2)}× (${ours.toFixed(1)} / ${theirs.toFixed(1)} ${unit})`;
  row(name, value, limit ? `≤ ${limit}×` : "", limit ? ours / theirs <= limit : undefined);
}
