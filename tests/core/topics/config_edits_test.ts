/** What happens when a config file changes in mid-session. */
import assert from "node:assert/strict";
import { readConfig, transcript } from "../../support/world.ts";

transcript("config edits: looks apply at once, permissions are confirmed, faults change nothing", {
  config: "mine: {}\n",
  flag: "mine",
}, (w) => {
  const edit = (text, asked = false) => w.send({ type: "config_read", read: readConfig(text), asked });
  edit("mine:\n  status: MINE\n  thinking: low\n");
  edit("mine:\n  bash_policy: off\n");
  w.pick(true);
  edit("mine: 3\n");
  w.command("/mode reload");
  edit("", true);
  assert.equal(w.mode, "ask");
});
