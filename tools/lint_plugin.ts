/** The layers' rules: a pure core, a core and a runtime that know no host, and hosts that use only the entry points. */

/** Each library, with the one module of the core that may import it. */
const LIBRARIES: Readonly<Record<string, string>> = {
  "node:path": "core/util/path.ts",
  "picomatch/posix.js": "core/util/glob.ts",
  "js-yaml": "core/util/yaml.ts",
  "@rgrove/parse-xml": "core/proof/runners/xml.ts",
  marked: "core/markdown/lexer.ts",
  diff: "core/markdown/revision.ts",
  unbash: "core/bash/syntax.ts",
};

const GLOBALS = new Set(
  ("Date Deno Intl Temporal WebSocket Worker WeakRef console crypto eval fetch globalThis localStorage navigator " +
    "performance process queueMicrotask require self setImmediate setInterval setTimeout window Promise").split(" "),
);
const MEMBERS = /^(random|resolve|relative|localeCompare|toLocale\w+)$/;
/** Pi's names, but not the package's own. */
const PI_NAMES = /\bPi\b|\bPI_(?!GEARBOX)|\.pi\b(?!-gearbox)|pi-coding-agent|\bcodemode\b|--agent-mode/g;

const ROOT = new URL("..", import.meta.url);

/** A file's path from the project's root. `deno lint` names it in full, and a test from the root. */
function pathOf(file: string | URL): string {
  const url = typeof file === "string" ? new URL(encodeURI(file), ROOT) : file;
  return url.pathname.slice(ROOT.pathname.length);
}

/** Visits every import, with the path from the root if it is one of the project's files. */
function imports(
  file: string,
  check: (node: Deno.lint.Node, source: string, path?: string) => void,
): Deno.lint.LintVisitor {
  const visit = (node: Deno.lint.Node & { source?: Deno.lint.Node | null }): void => {
    const source = node.source && "value" in node.source ? String(node.source.value) : undefined;
    if (source) check(node, source, source.startsWith(".") ? pathOf(new URL(source, new URL(file, ROOT))) : undefined);
  };
  return {
    ImportDeclaration: visit,
    ExportNamedDeclaration: visit,
    ExportAllDeclaration: visit,
    ImportExpression: visit,
  };
}

const plugin: Deno.lint.Plugin = {
  name: "gearbox",
  rules: {
    purity: {
      create(context): Deno.lint.LintVisitor {
        const file = pathOf(context.filename);
        if (!file.startsWith("core/")) return {};
        const report = (node: Deno.lint.Node, what: string): void =>
          context.report({ node, message: `core/ is pure: ${what}` });
        return {
          ...imports(file, (node, source, path) => {
            const allowed = path ? /^(core|modes|skills)\//.test(path) : LIBRARIES[source] === file;
            if (!allowed) report(node, `it may not import ${source} here`);
          }),
          ImportExpression: (node) => report(node, "it may not import at run time"),
          AwaitExpression: (node) => report(node, "it may not wait"),
          Identifier(node): void {
            const { parent } = node;
            const isMember = parent.type === "MemberExpression" && parent.property === node && !parent.computed;
            const isKey = parent.type === "Property" && parent.key === node;
            const isTaken = isMember || (isKey && parent.parent.type === "ObjectPattern");
            if (isTaken ? MEMBERS.test(node.name) : !isKey && GLOBALS.has(node.name)) {
              report(node, `it may not use ${node.name}`);
            }
          },
        };
      },
    },

    "no-host": {
      create(context): Deno.lint.LintVisitor {
        const file = pathOf(context.filename);
        if (!/^(core|shell\/runtime)\//.test(file)) return {};
        return {
          ...imports(file, (node, source, path) => {
            if (path && /^shell\/(?!runtime\/)/.test(path)) {
              context.report({ node, message: `${source} belongs to a host` });
            }
          }),
          Program(): void {
            for (const { 0: name, index } of context.sourceCode.text.matchAll(PI_NAMES)) {
              context.report({
                range: [index, index + name.length],
                message: `${name} is a name of Pi's; it belongs in shell/pi/`,
              });
            }
          },
        };
      },
    },

    "entry-points": {
      create(context): Deno.lint.LintVisitor {
        const file = pathOf(context.filename);
        const own = /^(shell\/(?!runtime\/)\w+|examples)\//.exec(file)?.[0];
        return !own ? {} : imports(file, (node, source, path) => {
          if (path && !path.startsWith(own) && path !== "mod.ts" && path !== "shell/runtime/mod.ts") {
            context.report({ node, message: `a host uses only the two entry points, and not ${source}` });
          }
        });
      },
    },
  },
};

export default plugin;
