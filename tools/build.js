// Bundles the extension and the library into dist/. It runs on `pi install`, so it may use only `dependencies`.
import { build, transform } from "esbuild";
import { Buffer } from "node:buffer";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const dist = join(root, "dist");
const common = {
  absWorkingDir: root,
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20",
  logLevel: "warning",
};

/** The exports of a module of the core, which Node cannot import as it is. */
async function evaluate(path) {
  const { outputFiles } = await build({ ...common, entryPoints: [path], write: false });
  return import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`);
}

const builtin = await evaluate("core/modes/builtin.ts");

/** Puts the built-in modes in as values, so that start-up parses no YAML. */
const baked = {
  name: "baked",
  setup({ onLoad }) {
    const contents = Object.entries(builtin).map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};`)
      .join("\n");
    onLoad({ filter: /modes[/\\]builtin\.ts$/ }, () => ({ contents }));
  },
};

/** Keeps start-up to one small file: each `import()`, and the glob library, is built apart and loaded when needed. */
const lazy = {};
const apart = {
  name: "apart",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /\.ts$/ }, ({ kind, path, resolveDir }) => {
      if (kind !== "dynamic-import") return undefined;
      lazy[basename(path, ".ts")] = join(resolveDir, path);
      return { path: `./lazy/${basename(path, ".ts")}.js`, external: true };
    });
    onResolve({ filter: /^picomatch/ }, () => ({ path: "picomatch", namespace: "apart" }));
    onLoad({ filter: /./, namespace: "apart" }, () => ({
      contents: `import { createRequire } from "node:module";
        let picomatch;
        export default (...args) => (picomatch ??= createRequire(besideBundle("./"))("./lazy/picomatch.cjs"))(...args);`,
    }));
  },
};

/** Pi 0.73 resolves imports from a link to the bundle, where the other files are not. */
const BESIDE = `import { realpathSync as realFile } from "node:fs";
  import { pathToFileURL as urlOfFile } from "node:url";
  const besideBundle = (path) => new URL(path, urlOfFile(realFile(new URL(import.meta.url)))).href;`;

const { outputFiles: [extension] } = await build({
  ...common,
  entryPoints: ["shell/pi/index.ts"],
  write: false,
  plugins: [baked, apart],
});
const linked = BESIDE +
  extension.text.replace(/import\(("\.\/lazy\/\w+\.js")\)/g, "import(besideBundle($1))");
rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
await Promise.all([
  build({ ...common, minify: true, entryPoints: lazy, outdir: "dist/lazy", splitting: true, plugins: [baked] }),
  build({
    ...common,
    minify: true,
    entryPoints: ["picomatch/posix.js"],
    outfile: "dist/lazy/picomatch.cjs",
    format: "cjs",
  }),
  build({
    ...common,
    entryPoints: { mod: "mod.ts", runtime: "shell/runtime/mod.ts", cli: "shell/cli/main.ts" },
    outdir: "dist/lib",
    splitting: true,
    packages: "external",
    plugins: [baked],
  }),
]);

const { forEditors, PROJECT_SCHEMA, USER_SCHEMA } = await evaluate("core/modes/keys.ts");
for (const [name, schema] of [["config", USER_SCHEMA], ["project-config", PROJECT_SCHEMA]]) {
  const document = {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: `pi-gearbox ${name}`,
    ...forEditors(schema),
  };
  writeFileSync(join(dist, `${name}.schema.json`), `${JSON.stringify(document, null, 2)}\n`);
}

const notices = ["unbash", "js-yaml", "picomatch", "@rgrove/parse-xml", "get-east-asian-width", "marked", "diff"].map(
  (name) => {
    let folder = dirname(fileURLToPath(import.meta.resolve(name)));
    while (basename(folder) !== basename(name)) folder = dirname(folder);
    return `${name}\n\n${
      readFileSync(
        join(
          folder,
          readdirSync(folder).find((file) => /^licen[cs]e/i.test(file)),
        ),
        "utf8",
      ).trim()
    }\n`;
  },
);
writeFileSync(
  join(dist, "THIRD_PARTY_LICENSES.txt"),
  `The files here bundle these libraries.\n\n${notices.join("\n---\n\n")}`,
);

// Pi takes the bundle as the sign that the package is built, so it comes last, and all at once.
const { code } = await transform(linked, { minify: true, format: "esm", target: common.target });
writeFileSync(join(dist, "pi-gearbox.part"), code);
renameSync(join(dist, "pi-gearbox.part"), join(dist, "pi-gearbox.js"));
