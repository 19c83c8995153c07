/** Which version of a config holds: the one on disk, the session's, or the recorded one. */
import assert from "node:assert/strict";
import { holdsAmong, isBare, weighSources } from "../../core/modes/trust.ts";

const source = (folder, text) => ({ folder, files: text ? [{ kind: "user", path: `${folder}/c.yaml`, text }] : [] });
const recording = (...sources) => (folder) => sources.find((each) => each.folder === folder);
const weigh = (onDisk, memory) => weighSources(onDisk, { held: recording(), accepted: recording(), ...memory });
const texts = (sources) => sources.map(({ files }) => files[0]?.text);

Deno.test("the session's own hold outranks a record, and a record outranks the disk", () => {
  const { found, trusted, lastGood } = weigh(["/a", "/b", "/c"].map((folder) => source(folder, "disk")), {
    standing: [source("/a", "standing")],
    held: recording(source("/a", "held"), source("/b", "held")),
    inForce: [source("/c", "in force")],
  });
  assert.deepEqual([found, trusted, lastGood].map(texts), [
    ["disk", "disk", "disk"],
    ["standing", "held", "disk"],
    ["standing", "held", "in force"],
  ]);
});

Deno.test("only the very files that the user accepted count as accepted", () => {
  const accepted = recording(source("/a", "x"), source("/b", "x"), source("/c"));
  const { found } = weigh([source("/a", "x"), source("/b", "y"), source("/c"), source("/d", "x")], { accepted });
  assert.deepEqual(found.map((each) => each.accepted), [true, undefined, undefined, undefined]);
});

Deno.test("files that were removed, or a record that was lost, are still something to read", () => {
  const records = [undefined, source("/a", "x"), { ...source("/a"), lost: "a.json" }];
  assert.deepEqual(records.map((record) => isBare(weigh([source("/a")], { held: () => record }))), [
    true,
    false,
    false,
  ]);
  assert.equal(isBare(weigh([source("/a", "x")], { standing: [source("/a")] })), false);
});

Deno.test("a source in force is held unless the disk has just its files", () => {
  const inForce = [source("/a", "x"), source("/b", "x"), source("/c", "x"), { ...source("/d"), lost: "d.json" }];
  assert.deepEqual(holdsAmong(inForce, [source("/a", "x"), source("/b", "y"), source("/d")]), inForce.slice(1));
});
