/** Which ignored files are no loss, as a build makes them again. */
import { matchesAny } from "../util/glob.ts";

const BUILD_OUTPUT = [
  "node_modules dist build out target obj coverage htmlcov _build deps DerivedData __pycache__ *.egg-info",
  ".venv venv .tox .nox .cache .*_cache .*-cache .gradle .build .next .nuxt .output .turbo .svelte-kit .astro .vite",
  ".nyc_output .coverage .eslintcache .DS_Store *.log *.pyc *.o *.class *.tsbuildinfo",
].flatMap((line) => line.split(" "));

/** `path` is from the project's root. */
export function isBuildOutput(path: string): boolean {
  return path.split("/").some((name) => matchesAny(name, BUILD_OUTPUT));
}
