/** Gathers the evidence on a piece of work: its changes, and as many trials as the core asks for. */
import { join } from "node:path";
import { nextTrial, proofsOf } from "../../../core/proof/judge.ts";
import { type Proof, type Say, unproved } from "../../../core/proof/proof.ts";
import { filesToFollow, follow } from "../../../core/proof/reach.ts";
import { isWork, sideFinder, sortChanges, sortingOf } from "../../../core/proof/sides.ts";
import { type CheckRun, editsFor, type Evidence, type Trial, type TrialResult } from "../../../core/proof/trials.ts";
import { messageOf } from "../disk.ts";
import type { SnapshotStore } from "../store/store.ts";
import type { Bench } from "./bench.ts";

/** A piece of work whose checks pass. */
export interface Work {
  readonly from: string;
  readonly to: string;
  readonly final: readonly CheckRun[];
  /** The checks' runs on the files of `from`, if they are known already. */
  readonly baseline?: readonly CheckRun[];
  /** Their runs on the final files in the trials' place, if they are known already. */
  readonly calibration?: TrialResult;
  readonly say: Say;
  readonly testPaths: readonly string[];
  /** The command that prints the number which a loop aims at. */
  readonly aim?: string;
}

/** A file that is larger is no code, and a project with more tests has those nearest the top read. */
const MAX_TEXT_BYTES = 16 * 1024 * 1024;
const MOST_TEST_FILES = 2000;

async function readTexts(store: SnapshotStore, id: string, paths: readonly string[]): Promise<Map<string, string>> {
  const files = [...await store.read(id, paths)].filter(([, bytes]) => bytes.length <= MAX_TEXT_BYTES);
  return new Map(files.map(([path, bytes]) => [path, new TextDecoder().decode(bytes)]));
}

async function gather(
  store: SnapshotStore,
  { from, to, final, say, testPaths, ...work }: Work,
): Promise<Omit<Evidence, "trials" | "inPlace" | "lacksBaseline">> {
  const commands = [...final.map(({ result }) => result.command), ...work.aim ? [work.aim] : []];
  const [all, found] = await Promise.all([store.list(from), store.changes(from, to)]);
  const changes = found.filter((change) => isWork(change, say));
  const paths = changes.map(({ path }) => path);
  const [before, after] = await Promise.all([readTexts(store, from, paths), readTexts(store, to, paths)]);
  const readMore = async (more: readonly string[]): Promise<boolean> => {
    const texts = await readTexts(store, from, more.filter((path) => !before.has(path)));
    for (const [path, text] of texts) before.set(path, text);
    return texts.size > 0;
  };
  // A script may call further scripts.
  while (await readMore(filesToFollow(all, follow(commands, before))));
  const sorting = sortingOf({ final, testPaths, aim: work.aim }, before, after);
  const sideOf = sideFinder(sorting);
  await readMore(
    all.filter((path) => sideOf(path) !== "source" || /(^|\/)pyproject\.toml$|\.rs$/.test(path)).slice(
      0,
      MOST_TEST_FILES,
    ),
  );
  return { say, final, before, after, ...sorting, changes: sortChanges(changes, before, after, sorting) };
}

/** Never rejects: what goes wrong makes a proof unknown. */
export async function prove(store: SnapshotStore, work: Work, bench: Bench): Promise<Proof[]> {
  try {
    const trials: Partial<Record<Trial, TrialResult>> = { baseline: work.baseline, calibration: work.calibration };
    const evidence = {
      ...await gather(store, work),
      say: { ...work.say, mayChange: work.say.mayChange?.flatMap((glob) => [glob, join(bench.folder, glob)]) },
      trials,
      lacksBaseline: !work.baseline,
      inPlace: await bench.inPlace(),
    };
    for (let trial; (trial = nextTrial(evidence));) {
      trials[trial] = await bench.run({ ...editsFor(trial, evidence), from: work.from }).catch(messageOf);
    }
    return proofsOf(evidence);
  } catch (error) {
    return unproved(messageOf(error));
  }
}
