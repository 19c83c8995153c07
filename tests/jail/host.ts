/** A host in a process of its own: runs the commands of the job in its argument, and prints what came of them. */
import { jailed, openJail, probe } from "../../shell/runtime/workspace/jail.ts";
import { execute } from "../../shell/runtime/workspace/process.ts";
import { inTurns, timed } from "../bench/measure.ts";

const { site, runs = [], timing, staysOpen } = JSON.parse(Deno.args[0]);
const start = performance.now();
const { jail, way, trial, nests, dispose } = await probe(site);
const probeTime = performance.now() - start;
const bash = (script) => execute("bash", ["-c", script], { cwd: site.cwd });

async function run(confinement, command) {
  const open = await openJail(site, way, confinement);
  const { code, stdout, stderr } = await bash(jailed(command, open));
  return { code, out: stdout.toString().trim(), err: stderr, undone: await open.close() };
}

const results = [];
for (const [confinement, command] of way ? runs : []) {
  const start = performance.now();
  results.push({ ...await run(confinement, command), time: performance.now() - start });
}
let added;
if (timing) {
  const actions = [() => bash("true"), ...timing.map((confinement) => () => run(confinement, "true"))];
  const [bare, ...times] = await inTurns(40, ...actions.map((action) => () => timed(action)));
  added = times.map((time) => time - bare);
}
if (staysOpen) await openJail(site, way, staysOpen);
console.log(JSON.stringify({ jail, mounter: way?.mounter, trial, nests, probeTime, results, added }));
if (staysOpen) setTimeout(() => {}, 30_000);
else dispose();
