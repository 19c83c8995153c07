/** What a rewind tells of files that no snapshot holds, and which files it keeps as their only copies. */
import assert from "node:assert/strict";
import { listingOf } from "../../core/rewind/rewind.ts";
import { editsWithTimes, onlyCopies, uncopiable } from "../../core/rewind/uncopied.ts";
import { versionReader } from "../../core/snapshots/coverage.ts";

/** The user has the files from 100 on, a rewind of theirs from 200, and the agent from 300. */
const SPANS = [["user", []], ["user", ["x"]], ["agent", []]].map(([by, rewound], i) => (
  { by, rewound, time: 100 * (i + 1) }
));
const ENV = { path: ".env", size: 7, modified: 1 };

function evidenceOf(disk, { expected = [], ...more } = {}) {
  const look = (path) =>
    disk[path] && { path, size: 1, modified: 350, born: 350, touched: 350, links: 1, ...disk[path] };
  const stamps = new Map(expected.map((stamp) => [stamp.path, stamp]));
  return { spans: SPANS, edits: [[], [], []], differences: [], leftOut: [], expected: stamps, look, ...more };
}

Deno.test("a file stays if it may be what became of one that was never copied", () => {
  const stays = (file, { status = "deleted", gone = [ENV], missing, version = "new" } = {}) => {
    const differences = [{ path: "b/f", before: version, after: "" }];
    const changes = [{ path: "b/f", status }, ...missing ? [{ path: missing, status: "added" }] : []];
    const histories = new Map([["b/f", { since: 300, base: { version: "" } }], ["c", { base: { version: "held" } }]]);
    return onlyCopies(evidenceOf({ "b/f": file }, { expected: gone, differences }), changes, histories).length > 0;
  };
  const [moved, other] = [{ size: 7, modified: 1 }, { path: "data" }];
  const kept = {
    moved: stays(moved, { gone: [other, ENV], status: "changed" }),
    copied: stays({ size: 7 }, { gone: [other, ENV] }),
    "older than the point": stays({ born: 50 }, { gone: [] }),
    "the user's, from elsewhere": stays({ born: 150 }, { gone: [] }),
    "old, while a file of another name is missing": stays({ born: 50 }, { missing: "a/g" }),
  };
  const removed = {
    new: stays({}),
    "coming back": stays(moved, { status: "added" }),
    linked: stays({ ...moved, links: 2 }),
    "held under its old name": stays(moved, { version: "held" }),
    edited: stays({ size: 7 }, { status: "changed" }),
    empty: stays({ size: 0 }, { gone: [{ ...ENV, size: 0 }] }),
    "made by a rewind": stays({ born: 250 }, { gone: [] }),
    renamed: stays({ born: 50 }, { gone: [], missing: "a/g" }),
    "in a renamed folder": stays({ born: 50 }, { missing: "a/f" }),
  };
  assert.deepEqual(
    Object.entries({ ...kept, ...removed }).flatMap(([name, is]) => is ? [name] : []),
    Object.keys(kept),
  );
});

Deno.test("a file that was not copied is the work of whoever had the files when it was made or touched", () => {
  const edit = (path, before, after) => ({ path, before, after });
  const disk = { shown: { born: 150 }, old: { born: 50 }, hidden: {}, large: { touched: 150 }, seen: {} };
  const seen = [edit("shown", null, "1"), edit("old", null, "1"), edit("seen", "1", null), edit("gone", null, "")];
  const differences = [edit("shown", "1", ""), edit("old", "1", null)];
  const evidence = evidenceOf(disk, { edits: [[], [], seen], differences, leftOut: ["large", "seen"] });
  assert.deepEqual(editsWithTimes(evidence, ["hidden"]), [
    [edit("shown", "", null), edit("large", null, null)],
    [],
    [edit("hidden", "", null), ...["shown", "old", "hidden"].map((path) => edit(path, null, null)), ...seen],
  ]);
});

Deno.test("only the agent's new large files and repositories are named as staying", () => {
  const disk = { new: {}, known: {}, users: { touched: 150 }, "a/.git": {}, "b/.git": { born: 50 } };
  const evidence = evidenceOf(disk, { leftOut: ["new", "known", "users"], expected: [{ path: "known" }] });
  assert.deepEqual(uncopiable(evidence, [{ path: "a/x" }, { path: "b/x" }, { path: "c/x" }]), ["new", "a/.git"]);
});

Deno.test("a listing names what is lost and what is spared, but no build output", () => {
  const names = [".env", "key", "same", "a.log", "dist", "dist/large", "planned"];
  const disk = { ".env": {}, same: ENV, "a.log": {}, "dist/large": {}, planned: {} };
  const differences = [["mine", "1", "2"], ["grown", null, "2"], ["agents", null, "2"], ["unheld", "1", null]]
    .map(([path, before, after]) => ({ path, before, after }));
  const evidence = evidenceOf(disk, {
    expected: names.map((path) => ({ ...ENV, path })),
    leftOut: ["dist/large"],
    differences,
  });
  const { lost, spared } = listingOf(evidence, {
    plan: { present: "t1", changes: [{ path: "planned", status: "changed" }], blocked: [] },
    target: "t0",
    histories: new Map(
      [["grown", "user"], ["agents", "agent"]].map(([path, authors]) => [path, { authors, base: {} }]),
    ),
    exposed: { kept: [], leftOut: [] },
  });
  assert.deepEqual(lost, [{ path: ".env", gone: false }, { path: "key", gone: true }, {
    path: "dist/large",
    gone: false,
  }]);
  assert.deepEqual(spared, ["mine", "grown"]);
});

Deno.test("a version tells a file from none, and both from one that was not copied", () => {
  const version = versionReader({ gaps: ["data/"], absent: [], modes: [["a", 0o600]] });
  assert.deepEqual([version("a", { object: "1", kind: "f" }), version("b"), version("data/b")], ["1 f 384", "", null]);
});
