/** A host that is not Pi, made from the two entry points alone. */
import assert from "node:assert/strict";
import process from "node:process";
import { SmallHost } from "../../examples/small_host.ts";
import { OLD, test, until } from "../support/machine.ts";
import { checkpoint, submit, write } from "../support/model.ts";
import { BROKEN, FIXED, Scratch, TEST } from "../support/scratch.ts";

test("a small host goes from a plan, through its approval and a loop, to a rewind", undefined, async () => {
  const scratch = new Scratch(OLD);
  const [script, shown, contexts, codes] = [[], [], [], []];
  const model = (context) => {
    contexts.push(context.join("\n"));
    const [call] = script.shift()?.calls ?? [];
    return Promise.resolve(call ? { call: { tool: call.name, input: call.input } } : { text: "That is all." });
  };
  const host = new SmallHost(scratch.dir, model, {
    notify: (text) => shown.push(text),
    print: (text) => shown.push(text),
    ask: ({ type }) => Promise.resolve(type === "confirm" ? true : undefined),
    setExitCode: (code) => codes.push(code),
  }, scratch.home);
  const says = (line, ...replies) => (script.push(...replies), host.type(line));
  const rewinds = async () => {
    shown.length = 0;
    await says("/loop-rewind 0");
    await until(() => /files are back/.test(shown), () => shown.join("\n"));
    assert.deepEqual([scratch.read("src/add.js"), scratch.read("test/add.test.js")], [BROKEN, TEST]);
  };
  try {
    await host.runtime.start();
    await says("plan: fix add", write("src/add.js", FIXED), submit());
    assert.match(contexts.at(-1), /The mode is now plan[^]*Blocked in plan mode/);
    assert.equal(scratch.read("src/add.js"), BROKEN);

    await says("/build --loop", checkpoint("done"), write("src/add.js", FIXED), checkpoint("done"));
    assert.match(shown.join("\n"), /Plan approved[^]*Loop 1 done: /);
    assert.match(contexts.at(-1), /-1 !== 5/);
    assert.equal(host.runtime.state.approval.plan.status, "closed");
    await rewinds();

    await says(
      "/loop-start --max 1",
      write("test/add.test.js", TEST.replace("test(", "test.skip(")),
      checkpoint("done"),
    );
    assert.deepEqual([...new Set(codes)], [0, 3], "a skipped test is no done here either");
    await rewinds();
  } finally {
    await host.runtime.close();
    delete process.env.PI_GEARBOX_CEILING;
    await scratch.close();
  }
});
