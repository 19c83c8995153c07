// Pi loads the bundle that package.json in this folder names. It loads this file only if the bundle is missing, as it is
// after an install with npm's scripts off. This builds it, or throws, which stops Pi from starting with no modes.
import { spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const root = dirname(dirname(fileURLToPath(import.meta.url)));

export default async function buildAndLoad(pi) {
  const { status, stderr, error } = spawnSync("node", [join(root, "tools/build.js")], { encoding: "utf8" });
  if (status !== 0) {
    const cause = error?.message ?? /^\w*Error\b.*/m.exec(stderr)?.[0] ?? stderr.trim();
    throw new Error(
      `pi-gearbox has not been built, and could not be built now (${cause}). ` +
        `In ${root}, run: npm install --omit=dev && node tools/build.js`,
    );
  }
  const { default: gearbox } = await import(pathToFileURL(join(root, "dist/pi-gearbox.js")).href);
  gearbox(pi);
}
