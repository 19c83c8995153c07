/** Watch, which stands in for the jail in a mode that writes documents. */
import assert from "node:assert/strict";
import { straysOf } from "../../../core/state.ts";
import { classifyCommand } from "../../../mod.ts";
import { PLACE, shell, transcript, writing } from "../../support/world.ts";

transcript("arch mode without a jail watches commands, and hands its documents on", { flag: "arch" }, (w) => {
  w.send({ type: "jail_probed", jail: { kind: "none", why: "No bwrap." } });
  w.ask({ type: "tool_finished", call: writing("docs/adr/1.md"), failed: false });
  w.ask({ type: "tool_finished", call: shell("echo x > notes.md"), failed: false });
  w.call(shell("make"));
  const changes = [{ path: "a.md", status: "changed" }, { path: "src/a b.ts", status: "changed" }, {
    path: "new.ts",
    status: "added",
  }];
  w.ask({
    type: "tool_finished",
    call: shell("make"),
    failed: false,
    watched: { restore: "git restore x", strays: straysOf(w.state, changes) },
  });
  w.send({ type: "command_classified", jail: w.state.guard.jail, command: classifyCommand("make", PLACE) });
  w.type("plan: build on it");
  w.request();
  assert.deepEqual(w.state.approval.documents, ["docs/adr/1.md", "notes.md"]);
});
