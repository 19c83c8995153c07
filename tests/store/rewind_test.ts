/** Whole rewinds on a real disk, with the agent and the user taking turns. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { spansSince, undoable } from "../../core/rewind/timeline.ts";
import { listingText } from "../../core/rewind/wording.ts";
import { applyRewind, listRewind } from "../../shell/runtime/workspace/rewind.ts";
import { Snapshots } from "../../shell/runtime/workspace/snapshots.ts";
import { inSite } from "./site.ts";

const FILES = { ".gitignore": ".env\r\n\r\ndata/\r\n", a: "a\n", b: "b\n" };

/** `before` is a script that runs before the point to which `rewind` goes. */
function scene(name, before, test) {
  inSite(name, FILES, async (site) => {
    // The clock that stamps files may lag a tick behind.
    const sh = async (script) => {
      await sleep(15);
      execFileSync("sh", ["-ec", script], { cwd: site.dir });
      await sleep(15);
    };
    const setup = { cwd: site.dir, home: `${site.base}/home`, project: [site.dir] };
    const snapshots = new Snapshots({ setup, host: { dataFolder: `${site.base}/agent` }, fail: assert.ifError });
    const go = async (pick, isUndo) => {
      const marks = snapshots.marks();
      const mark = pick(marks);
      const to = { snapshot: mark.snapshot, label: "then", isUndo };
      const listing = await listRewind(snapshots, to, spansSince(marks, mark.snapshot, (each) => each === mark));
      const { differing, spared } = await applyRewind(snapshots, to, listing);
      const dialog = listingText(to, listing).split("\n").filter((line) => line && !line.startsWith("Your versions"));
      return { dialog: dialog.map((line) => line.replace(/ +/g, " ")), differing, spared };
    };
    await sh(before);
    await snapshots.mark({ moment: "then", about: "" });
    try {
      await test({
        site,
        user: sh,
        agent: (script) => snapshots.handOver("agent").then(() => sh(script)).then(() => snapshots.handOver("user")),
        rewind: () => go((marks) => marks[0], false),
        undo: () => go((marks) => undoable(marks).at(-1), true),
      });
    } finally {
      await snapshots.close();
    }
  });
}

const KEPT = "Left alone, as each may be the only copy of a file that no snapshot holds:";
const LOST = "Cannot be put back, as no snapshot holds them:";

for (
  const [script, kept, gone] of [
    ["mv .env .env.bak", ".env.bak", ".env"],
    ["cp .env copy; rm .env", "copy", ".env"],
    ["mv .env a", "a", ".env"],
    ["mv data moved", "moved/rows", "data"],
    ["mv data/rows rows", "rows"],
    ["mv ../outside inside", "inside"],
  ]
) {
  const before = "echo secret > .env; mkdir data; echo rows > data/rows; echo far > ../outside";
  scene(`the only copy stays after ${script}`, before, async ({ site, agent, rewind }) => {
    await agent(`${script}; echo 1 > new`);
    const content = site.read(kept);
    assert.deepEqual(await rewind(), {
      dialog: ["delete new", `${KEPT} ${kept}`, ...gone ? [`${LOST} ${gone} (gone)`] : []],
      differing: gone ? [gone, kept] : [kept],
      spared: [],
    });
    assert.equal(site.read(kept), content);
  });
}

scene("a file that was renamed and edited goes back", "", async ({ site, agent, rewind, undo }) => {
  const before = site.files();
  await agent("mv a c; echo more >> c; mv b d");
  await rewind(), await undo();
  assert.deepEqual([(await rewind()).differing, site.files()], [[], before]);
});

scene(
  "a renamed folder goes back, but for its ignored file",
  "mkdir src; echo 1 > src/c; echo secret > src/.env",
  async ({ agent, rewind }) => {
    await agent("mv src lib; echo more >> lib/c");
    assert.deepEqual((await rewind()).dialog, ["delete lib/c", "restore src/c", `${LOST} src/.env (gone)`]);
  },
);

scene("an ignored file is named if the agent changed it", "echo 1 > .env", async ({ agent, user, rewind }) => {
  await user("echo 22 > .env");
  await agent("mkdir data; echo built > data/new");
  assert.deepEqual((await rewind()).dialog, []);
  await agent("echo 333 > .env");
  assert.deepEqual(await rewind(), { dialog: [`${LOST} .env (changed)`], differing: [".env"], spared: [] });
});

scene("a file that grew too large goes back, and a new one is named", "", async ({ site, agent, rewind, undo }) => {
  await agent("head -c 11000000 /dev/zero | tee new >> a; git init -q inner; echo 1 > inner/c");
  const { dialog, differing } = await rewind();
  assert.deepEqual([dialog.slice(0, -1), differing], [["delete inner/c", "revert a"], ["new", "inner/.git"]]);
  assert.equal(site.read("a"), "a\n");
  await undo();
  assert.equal(statSync(site.at("a")).size, 11_000_002);
  assert.deepEqual((await rewind()).dialog, dialog);
});

scene("what the agent made and then ignored goes with the rule", "", async ({ site, agent, user, rewind, undo }) => {
  await agent("mkdir out data; echo 1 > data/still-ignored; echo 1 > out/x; echo 1 > out/y; echo out/ >> .gitignore");
  await user("echo mine > out/y; echo mine > out/z");
  const after = site.files();
  assert.deepEqual(await rewind(), {
    dialog: [
      "delete out/y (you changed it too)",
      "delete out/x",
      "revert .gitignore",
      "Left alone, as only you changed them: out/z",
    ],
    differing: [],
    spared: ["out/z"],
  });
  await undo();
  assert.deepEqual(site.files(), after);
  await rewind();
  assert.deepEqual(["out/x", "out/z"].map((path) => site.read(path)), [undefined, "mine\n"]);
});

scene(
  "what the user changed first goes back to the user's version",
  "",
  async ({ site, agent, user, rewind, undo }) => {
    await user("echo mine > NOTES.md; chmod 600 NOTES.md; echo mine > a; rm b");
    const mine = site.files();
    await agent("rm NOTES.md; echo more >> a; echo b > b");
    const after = site.files();
    assert.deepEqual(await rewind(), {
      dialog: ["delete b", "restore NOTES.md", "revert a"].map((row) => `${row} (to your version)`),
      differing: [],
      spared: ["NOTES.md", "a", "b"],
    });
    assert.deepEqual(site.files(), mine);
    assert.deepEqual((await rewind()).dialog, ["Left alone, as only you changed them: NOTES.md, a, b"]);
    await undo(), await undo();
    assert.deepEqual(site.files(), after);
  },
);

scene("the user's work on a file that the agent made and removed comes back", "", async ({ agent, user, rewind }) => {
  await agent("echo draft > NOTES.md");
  await user("echo mine > NOTES.md");
  await agent("rm NOTES.md");
  assert.deepEqual((await rewind()).dialog, ["restore NOTES.md (to your version)"]);
});

scene("a file that a rewind took back is the user's again", "", async ({ agent, user, rewind }) => {
  await agent("echo 1 > a");
  await rewind();
  await user("echo mine > a");
  assert.deepEqual(await rewind(), {
    dialog: ["Left alone, as only you changed them: a"],
    differing: [],
    spared: ["a"],
  });
});
