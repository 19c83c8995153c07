/** Snapshots of 50,000 files against `git status`, and what a huge file or a great many add. */
import { linkSync, rmSync, truncateSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Site } from "../store/site.ts";
import { heading, inTurns, ratioRow, row, timed } from "./measure.ts";

const ROUNDS = 7;
const MOST_ADDED = 400;

export async function snapshots() {
  heading("Snapshots / git status, in a project of 50,000 files");
  const files = Array.from({ length: 50_000 }, (_, i) => [`lib/${i % 50}/${i % 1000}/file${i}.txt`, `${i}\n`]);
  const site = new Site(Object.fromEntries(files));
  try {
    // A real project's objects are packed, and its files are older than its index.
    site.git("repack", "-adq");
    await sleep(2200);
    const status = () => timed(() => site.git("status", "--porcelain"));
    await status();

    let store;
    const first = async () => {
      rmSync(site.options().folder, { recursive: true, force: true });
      const time = await timed(() => (store = site.open()).take());
      await store.settled();
      return time;
    };
    ratioRow("the first", ...await inTurns(4, first, status), 15);

    let round = 0;
    const take = () => timed(() => store.take());
    const takeChanged = () => (site.write(files[0][0], `round ${round++}`), take());
    ratioRow("nothing changed", ...await inTurns(ROUNDS, take, status), 3);
    const [usual, base] = await inTurns(ROUNDS, takeChanged, status);
    ratioRow("one file changed", usual, base, 3);

    const added = async (name) => {
      const time = (await inTurns(ROUNDS, takeChanged))[0] - usual;
      row(name, `${time.toFixed(0)} ms`, `≤ ${MOST_ADDED} ms`, time <= MOST_ADDED);
    };
    site.write("huge"), truncateSync(site.at("huge"), 1024 ** 3);
    await added("added by an untracked file of 1 GB");
    site.remove("huge");
    for (let i = 0; i < 100_000; i++) {
      const [folder, name] = [`data/${Math.floor(i / 1000)}`, i % 1000];
      name === 0 ? site.write(`${folder}/0`) : linkSync(site.at(`${folder}/0`), site.at(`${folder}/${name}`));
    }
    await added("added by 100,000 untracked files");
  } finally {
    await site.close();
  }
}
