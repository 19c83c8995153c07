// Runs `deno publish`, with this script's arguments, on the tree that JSR gets. JSR refuses text imports, which a dry run
// does not notice, so in that tree each one has become a constant.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const SOURCES = ["mod.ts", "core", "shell/runtime", "README.md", "LICENSE"];
const TEXT_IMPORT = /^import (\w+) from "(\.[^"]+)" with \{ type: "text" \};$/gm;

const read = (path) => readFileSync(join(root, path), "utf8");

/** Writes the tree into `folder`, with a link to the checkout's node_modules. */
export function stage(folder) {
  for (const path of SOURCES) cpSync(join(root, path), join(folder, path), { recursive: true });
  for (const path of readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".ts"))) {
    const source = read(path).replace(
      TEXT_IMPORT,
      (_, name, file) => `const ${name}: string = ${JSON.stringify(read(join(dirname(path), file)))};`,
    );
    if (/["'] with \{\s*type:/.test(source)) throw new Error(`${path} has an import with a type, which JSR refuses.`);
    writeFileSync(join(folder, path), source);
  }
  const { name, version, license, exports, compilerOptions, nodeModulesDir, lock } = JSON.parse(read("deno.json"));
  const { dependencies, devDependencies } = JSON.parse(read("package.json"));
  const publish = { include: [...SOURCES, "deno.json"] };
  const manifests = {
    "deno.json": { name, version, license, exports, compilerOptions, nodeModulesDir, lock, publish },
    "package.json": { type: "module", dependencies, devDependencies },
  };
  for (const [file, value] of Object.entries(manifests)) {
    writeFileSync(join(folder, file), JSON.stringify(value, null, 2));
  }
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"));
}

if (import.meta.main) {
  const folder = mkdtempSync(join(tmpdir(), "pi-gearbox-jsr-"));
  try {
    stage(folder);
    const { status } = spawnSync(process.execPath, ["publish", ...process.argv.slice(2)], {
      cwd: folder,
      stdio: "inherit",
    });
    process.exitCode = status ?? 1;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
