/** A loop as it looks and sounds in Pi's terminal, at 80 columns. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { sleep, until } from "../support/machine.ts";
import { bash, checkpoint, edit, failure, save } from "../support/model.ts";
import { onHosts } from "../support/scratch.ts";
import { Terminal } from "../support/terminal.ts";

const RUN = '/loop-run --check "npm test"';

onHosts("a dialog that nobody answers rings, is refused, and is in the report with the loop's finding", {
  needs: ["tmux"],
}, async (scratch, model) => {
  using terminal = new Terminal(scratch, ["--agent-mode", "code"], { rows: 120 });
  await terminal.sees(/CODE/);
  const printed = join(scratch.base, "printed");
  terminal.tmux("pipe-pane", `cat > ${printed}`);
  const rings = (text) => until(() => scratch.read(printed)?.includes(`\x07\x1b]9;pi-gearbox: ${text}`));
  await terminal.enter(
    `${RUN} --max 1 fix add`,
    save({ verification: [], objective: `The tests pass, ${"and pass ".repeat(20)}` }),
    bash("rm -r src"),
    bash("rm -r test"),
    edit("test/add.test.js", "5", "-1"),
    checkpoint("done", "The test now passes."),
  );
  await terminal.sees(/ Loop 1 · iteration 1\/1 · working · The tests pass.*…\n +✗ npm test \(exit 1\)\n.*Esc or/);
  await rings("");
  await until(() => /needs review/.test(terminal.screen), () => terminal.screen, 100_000);
  await terminal.sees(
    /test\/add\.test\.js:\d+: "adds two numbers" still fails[^]*nobody answered:[^]*rm -r src[^]*rm -r test/,
  );
  await rings("Loop 1 needs review");
  assert.equal(scratch.git("status", "--short"), " M test/add.test.js\n");
  await terminal.enter("/loop-accept");
  await terminal.sees(/Accept these findings/);
  assert.match(model.news(2), /The user did not answer a dialog/);
  await terminal.press("Enter");
  await terminal.sees(/Loop 1 done: you accepted its findings/);
});

onHosts("Esc stops a loop while Pi waits to retry, and while the loop does", {
  needs: ["tmux"],
  settings: { retry: { baseDelayMs: 6000, maxRetries: 1, provider: { maxRetries: 0 } } },
}, async (scratch, model) => {
  using terminal = new Terminal(scratch, [], { rows: 120 });
  await terminal.sees(/YOLO/i);
  for (const [i, wait] of [/Retrying/, /Trying again in/].entries()) {
    await terminal.enter(`${RUN} x`, save(), ...Array(i + 1).fill(failure(503, "overloaded, try again in 40s")));
    await until(() => model.script.length === 0);
    await terminal.sees(wait);
    await terminal.press("Escape");
    await terminal.sees(new RegExp(`Loop ${i + 1} paused: stopped by the user`));
  }
  await sleep(500);
  assert.equal(model.requests.length, 5);
});
