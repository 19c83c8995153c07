/** Reviewing, editing and saving a plan. */
import assert from "node:assert/strict";
import { transcript } from "../../support/world.ts";

transcript("a plan in prose is confirmed, edited, saved and built fresh", { flag: "plan" }, (w) => {
  for (const line of ["/plan-review", "/plan-save", "/build --fresh"]) w.command(line);
  w.request();
  w.finish("1. Add the form\n2. Add a cache\n3. Test it\n\nShall I use Redis?");
  w.type("yes");
  w.pick(false);
  w.command("/plan-review");
  w.pick(/Edit/);
  w.pick("## Steps\n");
  w.command("/plan-review");
  w.pick(/Edit/);
  w.pick("");
  w.command("/plan-review");
  w.pick(/Edit/);
  w.pick("# Login\n\n## Steps\n1. Add the form\n3. Test it\n\n## Tests\n```sh\nnpm test\n```");
  w.pick(/Keep/);
  w.command('/plan-save @"my plan.md"');
  w.send({ type: "file_exists", save: { path: "my plan.md", text: "x" } });
  w.pick(true);
  w.command("/build --fresh --max 2");
  w.command("/build --fresh");
  w.request();
  w.finish();
  assert.deepEqual([w.state.approval.plan.steps, w.state.approval.plan.status], [
    ["Add the form", "Test it"],
    "approved",
  ]);
});
