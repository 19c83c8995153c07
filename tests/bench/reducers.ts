/** The cost of a step, of restoring a session, and of storing a long loop. */
import { initialState, step } from "../../mod.ts";
import { PLAN, readConfig, shell, World, writing } from "../support/world.ts";
import { heading, inTurns, quantile, ratioRow, row, timed } from "./measure.ts";

/** A session that plans, and then runs one loop for this many iterations, 25 at a time. */
function longSession(iterations, times = []) {
  const world = new World({ flag: "code" });
  const send = world.send.bind(world);
  world.send = (event) => {
    const start = performance.now();
    step(world.state, { ...event, now: world.now });
    times.push(performance.now() - start);
    return send(event);
  };
  world.type("plan: x");
  world.request();
  world.tool("plan", PLAN);
  world.finish();
  world.type("Sounds good, go ahead!");
  for (let n = 0; n < iterations; n++) {
    if (n % 25 === 0) {
      world.command(n === 0 ? "/build --loop --max 25" : "/loop-start");
      world.prepare();
    }
    world.request();
    if (n % 25 === 0) world.checks(false);
    world.call(shell("npm test | tail"));
    world.call(writing("src/a.ts"));
    world.checkpoint("continue", false, `t${n}`);
    world.finish("");
  }
  return world;
}

export async function reducers() {
  heading("Reducers and storage");
  const times = [];
  const [short, long] = [longSession(25), longSession(250, times)];
  row(`a step, p99 of ${times.length}`, `${quantile(times, 0.99).toFixed(3)} ms`, "≤ 1 ms", quantile(times, 0.99) <= 1);
  const bytes = ({ history }) => JSON.stringify(history).length;
  ratioRow("stored bytes an iteration, 250 / 25 iterations", bytes(long) / 250, bytes(short) / 25, 1.2, "B");

  const { session: { setup }, modes } = long.state;
  const restoring = (count) => {
    const history = JSON.parse(
      JSON.stringify(Array.from({ length: count }, (_, i) => long.history[i % long.history.length])),
    );
    const event = { type: "session_started", setup, read: readConfig(), history, model: {}, now: 0 };
    return () => timed(() => step(initialState(modes.config), event));
  };
  const first = await restoring(10_000)();
  const [small, large] = await inTurns(9, restoring(10_000), restoring(100_000));
  row(
    "restoring 10,000 stored entries",
    `${small.toFixed(1)} ms (first call ${first.toFixed(1)} ms)`,
    "≤ 20 ms",
    Math.max(small, first) <= 20,
  );
  ratioRow("time an entry, 100,000 / 10,000 entries", large / 100, small / 10, 2, "µs");
}
