/** What the package costs a Pi that does not use it: time to load, characters in each request, and the cache. */
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { BUNDLE, NEW, ROOT } from "../support/machine.ts";
import { say } from "../support/model.ts";
import { Scratch } from "../support/scratch.ts";
import { heading, inTurns, ratioRow, row } from "./measure.ts";

/** Handlers run in load order, so one of these on each side of an extension times its session start. */
const BEFORE = `export default (pi) => pi.on("session_start", () => { globalThis.began = performance.now(); });`;
const AFTER =
  `export default (pi) => pi.on("session_start", () => console.error("start: " + (performance.now() - globalThis.began)));`;

export async function loading() {
  heading(`Loading, against Pi's plan-mode example (${NEW.name})`);
  if (NEW.lacks) return row("skipped", NEW.lacks);
  const scratch = new Scratch(NEW);
  try {
    const { model } = scratch;
    const example = join(NEW.examples, "plan-mode/index.ts");
    const [before, after] = [BEFORE, AFTER].map((text, i) => scratch.write(join(scratch.base, `probe${i}.mjs`), text));
    // Pi caches what it transpiles in the temp directory, so a new one makes a start cold.
    const run = async (paths, isCold) => {
      const env = { PI_TIMING: "1", TMPDIR: isCold ? mkdtempSync(join(scratch.base, "cold-")) : scratch.base };
      return (await scratch.run([...paths.flatMap((path) => ["-e", path]), "--no-session", "-p", "Hello"], {
        load: false,
        env,
      })).stderr;
    };
    const load = (path, isCold) => async () =>
      (await run([path], isCold)).split("\n").filter((line) => line.includes(path)).reduce(
        (sum, line) => sum + Number(/(\d+)ms$/.exec(line)[1]),
        0,
      );
    const start = (path) => async () => Number(/start: (.*)/.exec(await run([before, path, after]))[1]);
    await run([example]);
    const [ourStart, theirStart] = await inTurns(9, start(BUNDLE), start(example));
    row("session start, ours; the example's", `${ourStart.toFixed(1)} ms; ${theirStart.toFixed(1)} ms`);
    for (const [name, isCold, limit] of [["warm", false, 1.35], ["cold", true, 0.15]]) {
      const [ours, theirs] = await inTurns(isCold ? 7 : 31, load(BUNDLE, isCold), load(example, isCold));
      ratioRow(`${name}: import and factory`, ours, theirs);
      ratioRow(`${name}: with session start`, ours + ourStart, theirs + theirStart, limit);
    }

    heading("Model tokens");
    await run([]);
    await run([ROOT]);
    const [bare, loaded] = model.requests.slice(-2).map((request) => JSON.stringify(request).length);
    row("characters added to a request in yolo", String(loaded - bare), "≤ 2150", loaded - bare <= 2150);
    model.requests.length = 0;
    const pi = await scratch.start();
    for (const mode of ["yolo", "plan", "code", "ask", "orchestrator", "arch", "yolo"]) {
      await pi.say(`/mode ${mode}`);
      await pi.say("Hello", say("Hello."));
    }
    const prefix = ({ tools, messages }, length) => JSON.stringify([tools, messages.slice(0, length)]);
    const breaks = model.requests.slice(1).filter((request, i) =>
      prefix(request, model.requests[i].messages.length) !== prefix(model.requests[i])
    ).length;
    row("cache breaks in 6 switches", String(breaks), "0", breaks === 0);
  } finally {
    await scratch.close();
  }
}
