/** Proves the working tree against a git revision, with no session and no model. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DEFAULT_CHECK_TIMEOUT } from "../../../core/loop/options.ts";
import { type Judgement, judgementOf } from "../../../core/proof/judgement.ts";
import { type CheckRun, fails } from "../../../core/proof/trials.ts";
import { ConfigFiles } from "../config_files.ts";
import { messageOf } from "../disk.ts";
import { probe } from "../jail/probe.ts";
import { findSite } from "../setup.ts";
import { SnapshotStore } from "../store/store.ts";
import { classifyAt, missingProgram } from "../workspace/programs.ts";
import { Bench } from "./bench.ts";
import type { TrialPlace } from "./check_process.ts";
import { prove } from "./prover.ts";
import { inProject, runCheck } from "./run_check.ts";

/** What to prove. */
export interface ProveRequest {
  /** Where the checks run. */
  readonly cwd: string;
  /** The git revision from before the work. */
  readonly base: string;
  /** The commands that must pass. */
  readonly checks: readonly string[];
  /** Globs of tests that are meant to change. */
  readonly mayChange?: readonly string[];
  /** The checks need only stay green. */
  readonly keepGreen?: boolean;
  /** How many times in a row they must pass. */
  readonly repeat?: number;
  /** Where `test_paths` is read from, as for a `Host`. */
  readonly configFolder?: string;
  /** Ends the checks, and rejects. */
  readonly signal?: AbortSignal;
}

/** Judges the working tree as a loop would. Rejects, with a message for the user, if the request makes no sense. */
export async function proveWork(request: ProveRequest): Promise<Judgement> {
  const { base, checks, repeat = 1, signal = new AbortController().signal } = request;
  const site = findSite(request);
  if (!site.inGit) throw new Error(`${site.cwd} is not in a git repository.`);
  const { config, offer, faults } = (await new ConfigFiles(request).read(site, "always"))!;
  const missing = await Promise.all(
    checks.map((command) =>
      missingProgram({ command, guarded: false, needsScripts: true }, classifyAt(site, command), site)
    ),
  );
  if (faults.length + missing.flat().length > 0) throw new Error([...faults, ...missing.flat()].join("\n"));

  const folder = mkdtempSync(join(tmpdir(), "pi-gearbox-prove-"));
  const { cwd, home, project: [root] } = site;
  const store = new SnapshotStore({ folder, cwd, root, home, excluded: ["/dev/stdout", "/dev/stderr"] });
  const probed = probe(site);
  try {
    const from = await store.fromRevision(base);
    const { id: to } = await store.take(signal);
    const runChecks = async (place: TrialPlace): Promise<CheckRun[]> => {
      const runs = [];
      for (const command of checks) {
        runs.push(await runCheck(command, command, place, { timeout: DEFAULT_CHECK_TIMEOUT, repeat, signal }));
      }
      return runs;
    };
    const bench = new Bench(site, store, () => probed, runChecks, signal);
    // Only the project itself can show that a check truly fails, where a copy is all that there is.
    const apart = await bench.run().catch(messageOf);
    const isKnown = typeof apart === "object" && (!fails(apart) || await bench.inPlace());
    const final = isKnown ? apart : await runChecks(inProject(cwd));
    // Nobody can accept a config here. The proofs ignore what the work itself has added to it.
    const testPaths = (offer?.config ?? config).test_paths;
    const work = { from, to, final, calibration: apart, say: request, testPaths };
    const proofs = fails(final) ? [] : await prove(store, work, bench);
    signal.throwIfAborted();
    return judgementOf(final.map(({ result }) => result), proofs);
  } finally {
    await Promise.all([store.settled(), probed.then(({ dispose }) => dispose?.())]);
    rmSync(folder, { recursive: true, force: true });
  }
}
