/** Whatever the project parses itself takes any input without throwing. A hang would time the suite out. */
import fc from "fast-check";
import assert from "node:assert/strict";
import { composePlan } from "../../core/approval/plan.ts";
import { readPlanText } from "../../core/approval/reading.ts";
import { parseBlueprintFile } from "../../core/loop/blueprint_file.ts";
import { parseOptions } from "../../core/loop/option_text.ts";
import { NO_OPTIONS } from "../../core/loop/options.ts";
import { shellQuote } from "../../core/util/text.ts";
import { classifyCommand, readApproval } from "../../mod.ts";
import { BLUEPRINT, PLACE, PLAN, readConfig, World } from "../support/world.ts";

const soup = (pieces) =>
  fc.array(
    fc.oneof(
      { weight: 9, arbitrary: fc.constantFrom(...pieces.split("¦")) },
      fc.string({ unit: "grapheme", maxLength: 2 }),
    ),
    { maxLength: 25, size: "max" },
  ).map((all) => all.join(""));
const holds = (arbitrary, check, numRuns = 1500) =>
  fc.assert(fc.property(arbitrary, (value) => void check(value)), { seed: 7, numRuns });

Deno.test("fuzz: shell", () => {
  const words = soup(
    "ls¦rm¦cd¦git¦find¦xargs¦eval¦ ¦ ¦ ¦-¦;¦&&¦|¦&¦(¦)¦{¦}¦$¦$(¦${¦$((¦`¦'¦\"¦\\¦\n¦>¦<<¦<(¦[[¦]]¦=¦*¦~¦x¦if ¦then ¦fi¦for x in ¦do ¦done",
  );
  holds(
    fc.oneof(words, fc.string({ unit: "binary" })),
    (command) => assert.doesNotMatch(classifyCommand(command, PLACE).reason ?? "", /Error/),
    5000,
  );
});

Deno.test("fuzz: sed, awk and SQL", () => {
  const scripts = soup("s¦y¦w¦e¦p¦a¦/¦/¦\\¦[¦]¦{¦}¦;¦,¦\n¦ ¦!¦1¦print¦>¦|¦\"¦'¦(¦)¦#¦select¦--¦/*");
  holds(fc.tuple(fc.constantFrom("sed", "awk", "psql -c"), scripts), ([program, script]) => {
    assert.doesNotMatch(classifyCommand(`${program} ${shellQuote(script)} a`, PLACE).reason ?? "", /Error|syntax/);
  }, 5000);
});

Deno.test("fuzz: options give a positive limit or an error", () => {
  holds(soup("--max¦--check¦--for¦--cost¦--fresh¦--¦ ¦ ¦=¦\"¦'¦`¦\\¦3¦0¦m¦.¦x"), (text) => {
    const { error, options: { max = 1, time = 1, cost = 1 } = {} } = parseOptions(text);
    assert.ok(error || (max >= 1 && time > 0 && cost > 0));
  });
});

Deno.test("fuzz: no message with a question or a negation approves", () => {
  const words = soup("ok ¦go ¦yes ¦looks ¦good ¦it ¦, ¦👍¦!");
  holds(
    fc.tuple(words, fc.constantFrom("?", " not ", " don't ", " but ", " 👎 "), words),
    (parts) => assert.notEqual(readApproval(parts.join("")).type, "approval"),
  );
});

Deno.test("fuzz: config and blueprints", () => {
  holds(
    soup('plan¦objective¦__proto__¦constructor¦status¦max¦: ¦:¦\n¦  ¦- ¦[¦]¦{¦}¦&a ¦*a¦"¦|¦#¦---¦\t¦1¦~'),
    (text) => {
      assert.ok(readConfig(text).config.modes.length >= 7);
      assert.ok(parseBlueprintFile(text, "a.yaml", NO_OPTIONS));
    },
  );
});

Deno.test("fuzz: a plan reads back from its own text", () => {
  const items = fc.array(soup("word¦ ¦`¦- ¦1. ¦# ¦\n¦*¦\x1b[1m").map((text) => `x${text}x`), { maxLength: 3 });
  holds(
    fc.record({
      goal: fc.constant("Goal"),
      steps: items.filter(({ length }) => length > 0),
      files: items,
      tests: items,
      risks: items,
    }),
    (given) => {
      const plan = composePlan(given);
      assert.deepEqual(readPlanText(plan.text).plan, plan);
    },
    500,
  );
});

Deno.test("fuzz: any tool input gets an answer", () => {
  const inputs = fc.oneof(
    fc.jsonValue(),
    fc.tuple(
      fc.constantFrom(PLAN, BLUEPRINT),
      fc.constantFrom("action", "steps", "goal", "verification", "id", "mode", "questions"),
      fc.jsonValue(),
    ).map(([base, key, value]) => ({ ...base, [key]: value })),
  );
  holds(
    fc.tuple(fc.constantFrom("plan", "loop_designer", "questionnaire", "request_mode_switch"), inputs),
    ([tool, input]) => {
      assert.ok(new World().tool(tool, input).some(({ type }) => type === "tool_answer" || type === "vet_checks"));
    },
    600,
  );
});

Deno.test("fuzz: a damaged entry is skipped and reported, and never widens the mode", () => {
  const world = new World();
  world.command("/loop-run x");
  world.design();
  world.checks(false);
  world.checkpoint("continue", false, "t1");
  world.command("/mode allow make");
  world.command("/plan");
  world.tool("plan", PLAN);
  const paths = (value) =>
    typeof value === "object" && value
      ? Object.keys(value).flatMap((key) => [[key], ...paths(value[key]).map((path) => [key, ...path])])
      : [];
  const places = paths(world.history).filter((path) => path[1] === "data");
  holds(
    fc.tuple(fc.constantFrom(...places), fc.oneof(fc.constant(undefined), fc.jsonValue({ maxDepth: 1 }))),
    ([path, value]) => {
      const history = structuredClone(world.history);
      path.slice(0, -1).reduce((parent, key) => parent[key], history)[path.at(-1)] = value;
      const restored = new World({ history: JSON.parse(JSON.stringify(history)) });
      assert.match(restored.state.modes.current, /^(plan|ask)$/);
      for (
        const line of ["/loop-list", "/loop-next", "/plan-review", "/loop-rewind", "/mode build", "/loop-start"]
      ) restored.command(line);
      restored.request();
    },
  );
  const skipped = new World({
    history: [...world.history.slice(0, 1), { type: "stored", data: { v: 3, type: "mode" } }],
  });
  assert.deepEqual([skipped.state.modes.current, skipped.last("notify").text], [
    "ask",
    "Skipped 1 stored pi-gearbox record that could not be read.",
  ]);
});
