/** Permission bits, of which git keeps only whether the owner may execute. */
import type { Modes } from "./snapshot.ts";

export const LINK = "120000";
export const SUBMODULE = "160000";
const EXECUTABLE = "100755";

/** `mode` made executable for those who may read, or for nobody. */
export function withExecute(mode: number, executable: boolean): number {
  return (mode & 0o666) | (executable ? (mode & 0o444) >> 2 : 0);
}

/** Whether a mode follows from `usual`, the mode of a new plain file, and so need not be written down. */
export function isUsual(mode: number, usual: number): boolean {
  return mode === withExecute(usual, (mode & 0o100) !== 0);
}

/**
 * Gives the mode of a snapshot's file. Where the snapshot knows only the executable bit, the file keeps the mode that it
 * has `now`, so that a private one stays private.
 */
export function modeReader(modes: Modes | null, usual: number): (path: string, kind: string, now?: number) => number {
  const unusual = new Map(modes);
  return (path, kind, now) => {
    const executable = kind === EXECUTABLE;
    if (modes || now === undefined) return unusual.get(path) ?? withExecute(usual, executable);
    return executable === ((now & 0o100) !== 0) ? now : withExecute(now, executable);
  };
}

/** The paths whose unusual modes differ. */
export function modeChanges(from: Modes | null, to: Modes | null): string[] {
  if (!from || !to) return [];
  const [before, after] = [new Map(from), new Map(to)];
  return [...new Set([...before.keys(), ...after.keys()])].filter((path) => before.get(path) !== after.get(path));
}
