/** The decisions about snapshots: what is covered, left out, restored and pruned. */
import assert from "node:assert/strict";
import * as coverage from "../../core/snapshots/coverage.ts";
import * as limits from "../../core/snapshots/limits.ts";
import { isUsual, LINK, modeChanges, modeReader, SUBMODULE } from "../../core/snapshots/modes.ts";
import { isPruneDue, toPrune } from "../../core/snapshots/pruning.ts";
import {
  isSafePath,
  isTemporary,
  planChanges,
  restoreSteps,
  staysWhenEmpty,
  twins,
} from "../../core/snapshots/restore.ts";

const [MB, GB, HOUR, DAY] = [1024 ** 2, 1024 ** 3, 3_600_000, 86_400_000];
const STATUS = { "+": "added", "-": "deleted", "~": "changed" };
const changes = (text) => text.split(" ").map((word) => ({ path: word.slice(1), status: STATUS[word[0]] }));

Deno.test("the root is covered, unless it is home or above, or ignores the working directory", () => {
  const top = (root, cwdIgnored = false) => coverage.coveredFolder({ cwd: "/h/u/p/s", root, home: "/h/u", cwdIgnored });
  assert.deepEqual([top("/h/u/p"), top("/h/u/p", true), top("/h/u"), top("/")], [
    "/h/u/p",
    ...Array(3).fill("/h/u/p/s"),
  ]);
  assert.deepEqual(coverage.excludedIn("/p", "/p/s", ["/p/logs", "/p/s", "/p", "/px", "/p/s/l"]), ["logs", "s/l"]);
  assert(coverage.DEFAULT_IGNORED.includes("node_modules/"));
  assert(coverage.DEFAULT_IGNORED.every((rule) => rule.endsWith("/")));
});

Deno.test("folders and places", () => {
  assert.deepEqual([...coverage.foldersOf(["x", "a/b/c", "a/b/d", "a/bc/d", "a/e"])], ["a", "a/b", "a/bc"]);
  assert.deepEqual(["a", "a/b", "ab", "c"].filter(coverage.among(["a", "z"])), ["a", "a/b"]);
  assert.deepEqual(coverage.gapsAt(["a"]), ["a", "a/"]);
  assert.deepEqual(coverage.ignoredGaps(["a", "ab", "b/", "l/", "l/1", "z/"]), ["a", "ab", "b/", "l/1", "z/"]);
});

Deno.test("a file that one side did not cover is neither added nor deleted", () => {
  const from = { gaps: [".env", "dist/"], absent: ["dist/new"] };
  const to = { gaps: ["big"], absent: [] };
  assert.deepEqual(
    coverage.knownChanges(changes("+.env +.env/a +dist +dist/a/b +dist/new -dist/old +big -big ~big"), from, to),
    changes("+.env/a +dist +dist/new -dist/old +big ~big"),
  );
  assert.deepEqual(
    coverage.sharedCoverage({ gaps: ["a/", "c/"], absent: ["a/1", "c/1", "c/2"] }, {
      gaps: ["b/", "c/"],
      absent: ["b/1", "c/1", "c/3"],
    }),
    { gaps: ["a/", "c/", "b/"], absent: ["a/1", "c/1", "b/1"] },
  );
});

Deno.test("past a limit, the heaviest folder goes, and no more of it than is needed", () => {
  const paths = ["top", "src/a", "src/b", "d/notes", "d/raw/1", "d/raw/2", "d/raw/3"];
  const leftOut = (room) => limits.withinCount(paths, 20_000 - room).leftOut.map(({ path }) => path);
  assert.deepEqual(limits.withinCount(paths, 19_993), { kept: paths, leftOut: [] });
  assert.deepEqual(limits.withinCount(paths, 19_994), {
    kept: ["d/notes", "src/a", "src/b", "top"],
    leftOut: [{ path: "d/raw", why: "count" }],
  });
  assert.deepEqual([4, 3, 2, 0].map(leftOut), [["d/raw"], ["d"], ["d", "src"], ["d", "src", "top"]]);
  assert.deepEqual(limits.withinCount([], 30_000), { kept: [], leftOut: [] });

  assert.equal(limits.MAX_FILE_BYTES, 10 * MB);
  const files = [["a", MB], ["d/b", 2 * MB]];
  assert.deepEqual(limits.withinSize(files, 497 * MB).leftOut, []);
  assert.deepEqual(limits.withinSize(files, 497 * MB + 1), { kept: [files[0]], leftOut: [{ path: "d", why: "size" }] });
  assert.deepEqual(limits.withinSize([["empty", 0]], 600 * MB).leftOut, []);
  const space = (free) => limits.withinSpace([["a", 0], ["b", 5000]], free).leftOut;
  assert.deepEqual([limits.roomOnDisk(GB, 100 * GB), limits.roomOnDisk(8 * MB, 100 * MB)], [768 * MB, 3 * MB]);
  assert.deepEqual([space(3 * 4096), space(3 * 4096 - 1)], [[], [{ path: "b", why: "space" }]]);
});

Deno.test("modes are exact where known, and otherwise stay as private as they are", () => {
  assert.deepEqual([LINK, SUBMODULE], ["120000", "160000"]);
  assert.deepEqual([0o644, 0o755, 0o600, 0o744, 0o655, 0o4755].filter((mode) => isUsual(mode, 0o644)), [0o644, 0o755]);
  const exact = modeReader([["key", 0o400]], 0o640);
  assert.deepEqual([exact("key", "100644"), exact("a", "100644", 0o600), exact("a", "100755")], [0o400, 0o640, 0o750]);
  const vague = (kind, now) => modeReader(null, 0o644)("a", kind, now);
  assert.deepEqual([undefined, 0o600, 0o740].map((now) => vague("100644", now)), [0o644, 0o600, 0o640]);
  assert.deepEqual([undefined, 0o600, 0o740].map((now) => vague("100755", now)), [0o755, 0o700, 0o740]);
  const modes = [["a", 1], ["b", 1], ["c", 1]];
  assert.deepEqual(modeChanges(modes, [["b", 1], ["c", 2], ["d", 1]]), ["a", "c", "d"]);
  assert.deepEqual([modeChanges(null, modes), modeChanges(modes, null)], [[], []]);
});

Deno.test("a restore touches only what was asked for and what is in its way, and only if that was copied", () => {
  const wanted = {
    edited: ["edited"],
    new: ["new"],
    ".env": [".env"],
    data: ["data/.env"],
    stuck: ["stuck/a", "stuck/big"],
    same: ["same"],
    big: ["big"],
    "old.log": ["old.log"],
    never: [],
  };
  const plan = planChanges({
    wanted: new Map(Object.entries(wanted)),
    differences: changes("~edited ~other -new -.env +data -data/.env +stuck -stuck/a"),
    held: new Set(["edited", "other", "new", ".env", "data/.env", "stuck/a", "same"]),
    target: { gaps: [".env", "data/", "old.log", "edited"], absent: [] },
  });
  assert.deepEqual(plan, { changes: changes("~edited -new +data -data/.env"), blocked: ["stuck", "big"] });
});

Deno.test("the steps and the safety of a restore", () => {
  assert.deepEqual(restoreSteps(changes("+a/b/c -a/d/e/f ~g -h/i")), {
    remove: ["a/d/e/f", "h/i"],
    write: ["a/b/c", "g"],
    folders: ["a", "a/b"],
    emptied: ["h", "a/d/e", "a/d"],
  });
  assert.deepEqual(["a", "a/b", "a/b/c", "k", "z"].filter(staysWhenEmpty("a/b", ["k/f"])), ["a", "a/b", "k"]);
  assert.deepEqual(["a/b", "e\u0301", "c"].map(twins(["A/b", "É"])), ["A/b", "É", undefined]);
  const safe = ["a", "a/b", "...", "a..", ".gitignore", "x.git/y"];
  assert.deepEqual(
    [...safe, "", "/a", "a/", "a//b", "./a", "../a", "a/..", ".git", "a/.GIT/b"].filter(isSafePath),
    safe,
  );
  const temporary = [".gearbox-restoring-1", "a/.gearbox-restoring-2"];
  assert.deepEqual([...temporary, "a", "x.gearbox-restoring-1", `${temporary[0]}/a`].filter(isTemporary), temporary);
});

Deno.test("pruning goes by age, then by size, and spares what may be in use", () => {
  const now = 100 * DAY;
  const store = (name, bytes, ...ages) => ({
    name,
    bytes,
    snapshots: ages.map((age, i) => ({ id: i, usedAt: now - age })),
  });
  const pruned = (...stores) => toPrune(stores, "here", now).map(({ name, id }) => name + id);
  assert.deepEqual(pruned(store("a", 1, 30 * DAY, 30 * DAY + 1, 0)), ["a1"]);
  assert.deepEqual(pruned(store("here", 9 * GB, 41 * DAY, ...Array(10).fill(40 * DAY))), ["here0"]);
  assert.deepEqual(pruned(store("a", 2 * GB, DAY, DAY)), []);
  assert.deepEqual(pruned(store("a", 2 * GB, DAY, 4 * DAY, 2 * DAY, 0), store("b", GB / 2 + 1, 0, 3 * DAY)), [
    "a1",
    "b1",
  ]);
  assert.deepEqual(pruned(store("a", 9 * GB, HOUR, HOUR + 1)), ["a1"]);
  const due = [undefined, now - DAY, now - DAY + 1, now + 1, now + DAY].map((then) => isPruneDue(then, now));
  assert.deepEqual(due, [true, true, false, false, true]);
});
