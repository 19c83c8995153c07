/** Keeps `core/` pure: no imports but its own and a few pure libraries, and no clock, randomness, locale or I/O. */

/** Each library, with the one module that may import it. */
const LIBRARIES: Readonly<Record<string, string>> = {
  "node:path": "core/util/path.ts",
  "picomatch/posix.js": "core/util/glob.ts",
  "js-yaml": "core/util/yaml.ts",
  unbash: "core/bash/syntax.ts",
};

const GLOBALS = new Set(
  ("Date Deno Intl Temporal WebSocket Worker WeakRef console crypto eval fetch globalThis localStorage navigator " +
    "performance process queueMicrotask require self setImmediate setInterval setTimeout window Promise").split(" "),
);
const MEMBERS = /^(random|resolve|relative|localeCompare|toLocale\w+)$/;

const plugin: Deno.lint.Plugin = {
  name: "gearbox",
  rules: {
    purity: {
      create(context): Deno.lint.LintVisitor {
        const file = /(?:^|\/)(?<!tests\/)(core\/(?:(?:\w+)\/(?:\w+\/)?)?\w+\.ts)$/.exec(
          context.filename,
        )?.[1];
        if (!file) return {};
        const report = (node: Deno.lint.Node, what: string): void =>
          context.report({ node, message: `core/ is pure: ${what}` });
        const checkSource = (
          node: Deno.lint.ImportDeclaration | Deno.lint.ExportNamedDeclaration | Deno.lint.ExportAllDeclaration,
        ): void => {
          const source = node.source?.value;
          if (source === undefined) return;
          const allowed = source.startsWith(".") ? !/\/(shell|tools|tests)\//.test(source) : LIBRARIES[source] === file;
          if (!allowed) report(node, `it may not import ${source} here`);
        };
        return {
          ImportDeclaration: checkSource,
          ExportNamedDeclaration: checkSource,
          ExportAllDeclaration: checkSource,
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
  },
};

export default plugin;
