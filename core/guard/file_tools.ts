/** Which paths a call of a file tool names, before the host resolves them. */
import type { Target } from "../bash/command.ts";
import { isRecord } from "../util/schema.ts";

const PATH_KEY =
  /^(path|file|filename|from|to|source|src|dest|destination|target|old|new|(file|old|new|source|target)_?path)$/i;
const PATCH_HEADER =
  /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$|^(?:--- |\+\+\+ )(?:[ab]\/)?([^\t\n]+)|^(?:rename|copy) (?:from|to) (.+)$/gm;

export function namedPaths(tool: string, input: unknown): string[] {
  if (!isRecord(input)) return [];
  const texts = Object.entries(input).filter((pair): pair is [string, string] => typeof pair[1] === "string");
  const paths = texts.filter(([key]) => PATH_KEY.test(key)).map(([, path]) => path);
  if (tool !== "apply_patch") return paths;
  const patched = texts.flatMap(([, text]) =>
    [...text.matchAll(PATCH_HEADER)].map((match) => (match[1] ?? match[2] ?? match[3]!).trim())
  );
  return [...paths, ...patched.filter((path) => path !== "/dev/null")];
}

/** What the call would change. `locate` makes a path absolute and real, in each way that the host's tool might. */
export function namedTargets(tool: string, input: unknown, locate: (path: string) => readonly string[]): Target[] {
  return [...new Set(namedPaths(tool, input).flatMap(locate))].map((path) => ({
    path,
    kind: tool === "rename" ? "tree" : "file",
  }));
}
