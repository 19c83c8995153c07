/** What a thousand decision records add to planning, through real Pi. */
import { NEW, OLD } from "../support/machine.ts";
import { say, submit } from "../support/model.ts";
import { Scratch } from "../support/scratch.ts";
import { heading, inTurns, row } from "./measure.ts";

const COUNT = 1000;
const ROUNDS = 15;
const LIMIT = 50;

/** About 2.5 KB. One in ten is superseded, and one in fifty mentions a file of the plan's. */
function recordOf(n) {
  const status = n % 10 === 0 ? `Superseded by ${n + 1}` : "Accepted";
  const file = n % 50 === 1 ? "src/add.js" : `src/part${n}/index.js`;
  const prose = "The service keeps each order in one place, and tells the others of a change by an event. ".repeat(9);
  const parts = [["Status", status], ["Context", prose], ["Decision", `${prose}See \`${file}\`.`], ["Effects", prose]];
  return `# ${n}. Decision ${n}\n\n${parts.map(([name, text]) => `## ${name}\n\n${text}\n`).join("\n")}`;
}

/** The milliseconds from a message to the first request, and from the plan's submission to the next. */
async function planning(pi) {
  const times = [performance.now()];
  const stamped = (reply) => () => (times.push(performance.now()), reply);
  await pi.say("Plan a fix for add", stamped(submit()), stamped(say("There.")));
  return [times[1] - times[0], times[2] - times[1]];
}

export async function records() {
  const host = NEW.lacks ? OLD : NEW;
  heading(`Decision records in ${host.name}: with ${COUNT} / with none`);
  const files = Object.fromEntries(
    Array.from({ length: COUNT }, (_, i) => [`docs/adr/${String(i + 1).padStart(4, "0")}-x.md`, recordOf(i + 1)]),
  );
  const scratches = [new Scratch(host, { files }), new Scratch(host)];
  try {
    const sessions = await Promise.all(scratches.map((scratch) => scratch.start()));
    for (const [i, name] of ["a message to the planner", "plan submit"].entries()) {
      const [many, none] = await inTurns(ROUNDS, ...sessions.map((pi) => async () => (await planning(pi))[i]));
      row(name, `${many.toFixed(1)} / ${none.toFixed(1)} ms`, `≤ +${LIMIT} ms`, many - none <= LIMIT);
    }
  } finally {
    await Promise.all(scratches.map((scratch) => scratch.close()));
  }
}
