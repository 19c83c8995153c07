/** A loop from its command to "done". */
import assert from "node:assert/strict";
import { transcript, writing } from "../../support/world.ts";

transcript("a false done is turned back, and a true one is tested for weakening", {}, (w) => {
  w.command('/loop-run --max 99 --for 1h --tokens 1m --cost 2 --check "make lint" get to green');
  w.design({ criteria: ["It feels fast"] });
  w.checks(false);
  w.now = 65_000;
  w.checkpoint("done", false, "t1");
  w.call(writing("late.ts"));
  w.finish("");
  w.request();
  w.checkpoint("done", true, "t2");
  w.prove();
  w.request();
  w.request();
  w.finish("", "aborted");
  for (
    const line of [
      "/loop-list",
      "/loop-next 7",
      "/loop-next",
      "/loop-save",
      "/loop-stop",
    ]
  ) w.command(line);
  w.request();
  assert.equal(w.outcome, "done");
});
