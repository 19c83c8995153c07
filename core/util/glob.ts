/** Globs. The only module that imports `picomatch`. */
import picomatch from "picomatch/posix.js";

/** A test for names against `glob`. Dotfiles match, and case is ignored, as it is on many file systems. */
export function globMatcher(glob: string): (name: string) => boolean {
  // The library throws on an empty or an enormous glob.
  return glob === "" || glob.length > 4096 ? () => false : picomatch(glob, { dot: true, nocase: true });
}

export function matchesAny(name: string, globs: readonly string[]): boolean {
  return globs.some((glob) => glob === name || globMatcher(glob)(name));
}

/** The folders that a glob starts with: `docs/adr` for `docs/adr/*.md`. */
export function globBase(glob: string): string {
  return glob.replace(/\/?[^/]*[*?[{(].*$/s, "");
}
