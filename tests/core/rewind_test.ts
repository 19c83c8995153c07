/** Who changed a file, and what is noted of files that are not copied. */
import assert from "node:assert/strict";
import { historiesOf, ownVersions, pathsToRewind } from "../../core/rewind/authors.ts";
import { expectedStamps } from "../../core/rewind/uncopied.ts";
import { ignoredByHeldRules, watchedGaps } from "../../core/snapshots/coverage.ts";

/** Plays steps such as `agent 1` on a file whose version is 0. A version of `?` is one that was not copied. */
function outcome(story) {
  const steps = story.split(", ").map((step) => step.split(" "));
  const versions = ["0", ...steps.map(([, version]) => version === "?" ? null : version)];
  const spans = steps.map(([by], i) => ({
    to: `step ${i + 1}`,
    ...by === "rewind" ? { by: "user", rewound: ["f"] } : { by, rewound: [] },
  }));
  const histories = historiesOf(
    spans,
    spans.map((_, i) => [{ path: "f", before: versions[i], after: versions[i + 1] }]),
  );
  if (pathsToRewind(histories).length === 0) return "left alone";
  return `${histories.get("f").authors}, to ${ownVersions(histories).get("f") ?? "the point"}`;
}

Deno.test("historiesOf: a file goes back to how it was before the agent changed it", () => {
  const stories = {
    "agent 1, agent 2": "agent, to the point",
    "agent 1, unknown 2": "unknown, to the point",
    "agent 1, user 2, agent 3": "both, to the point",
    "agent 1, user 2, agent 0": "agent, to step 2",
    "agent 1, user 2, rewind 0": "left alone",
    "agent 1, rewind 0, user 2": "left alone",
    "agent ?, user 1, rewind 2": "agent, to the point",
    "rewind 1": "agent, to the point",
    "user 1, user 2": "left alone",
    "user 1, agent 0": "agent, to step 1",
    "user 1, agent 2, user 3": "both, to step 1",
    "user 1, agent 2, rewind 1": "left alone",
    "user ?, agent ?": "left alone",
  };
  assert.deepEqual(Object.fromEntries(Object.keys(stories).map((story) => [story, outcome(story)])), stories);
});

Deno.test("expectedStamps follows the user's changes alone, and expects nothing of a journal with no stamps", () => {
  const stamps = (sizes) => Object.entries(sizes).map(([path, size]) => ({ path, size }));
  const spans = [{ by: "agent", uncopied: stamps({ a: 1, b: 1, c: 1 }) }, {
    by: "user",
    uncopied: stamps({ a: 2, b: 1, c: 1, d: 2 }),
  }];
  const now = stamps({ a: 2, b: 3, d: 2, e: 3 });
  assert.deepEqual([...expectedStamps(spans, now).values()], stamps({ a: 1, b: 3, e: 3 }));
  assert.equal(expectedStamps([{ by: "agent" }, { by: "user" }], now).size, 0);
});

Deno.test("a cache is watched as one folder, and keeps its own rule", () => {
  const gaps = ["src/.env", ".mypy_cache/.gitignore", ".mypy_cache/3/", "src/__pycache__/a.pyc", "big", "big/"];
  assert.deepEqual(watchedGaps(gaps), [".git", ".mypy_cache", "big", "src/.env"]);
  assert.deepEqual(ignoredByHeldRules(gaps.slice(0, 3)), ["src/.env"]);
});
