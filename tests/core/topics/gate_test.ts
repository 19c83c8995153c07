/** The gate: its queue, its dialog and the stand-down. */
import assert from "node:assert/strict";
import { classifyCommand } from "../../../mod.ts";
import { JAIL, PLACE, shell, transcript, writing } from "../../support/world.ts";

transcript(
  "blocks queue up, a refusal starts a stand-down, and the user's next words end it",
  { flag: "plan" },
  (w) => {
    w.call(shell("git log | head"));
    w.call(shell("npm test"));
    w.send({ type: "jail_probed", jail: JAIL });
    w.ask({ type: "tool_finished", call: shell("npm test"), failed: true, jailed: { discarded: ["a.snap"] } });
    for (
      const call of [
        shell("git tag v1"),
        shell("git tag v2"),
        writing("a.ts"),
        writing("b.ts"),
        shell("touch a; rm -r src"),
      ]
    ) w.call(call);
    w.pick(/session/);
    w.pick(/once/);
    w.pick(undefined);
    w.ask({ type: "tool_finished", call: shell("ls"), failed: false });
    w.command("/mode status");
    w.send({
      type: "status_gathered",
      snapshots: { folder: "/store", bytes: 3e6 },
      jail: JAIL,
      tools: ["read", "bash", "write", "other"],
    });
    w.command("/mode why x");
    w.send({ type: "command_classified", jail: JAIL, command: classifyCommand("ls | python x.py > out.txt", PLACE) });
    w.type("fine");
    w.call({ tool: "other" });
    w.pick(/Switch/);
    w.command("/mode allow");
    w.command('/mode allow "make docs"');
    assert.deepEqual([w.mode, w.state.guard.queue, w.state.guard.standDown], ["yolo", [], false]);
  },
);
