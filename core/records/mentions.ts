/** Which decision records speak of the files that a plan names. */

type Source = { readonly path: string; readonly title: string; readonly superseded: boolean; readonly text: string };
export type Mention = { readonly path: string; readonly title: string; readonly file: string };

/** Names that many folders or most projects have, and so point at no one file. */
const COMMON =
  /^(index|main|mod|lib|app|init|__init__|readme|changelog|license|types?|utils?|helpers?|common|constants|config|settings|setup|tests?|conftest|package|package-lock|tsconfig|cargo|go|pyproject|page|layout|route|routes|models?|views?|service|handler|errors?|styles?|node|next|vue|agents|claude)\.[^.]+$/i;
/** Folders that hold nearly everything, at any depth. */
const BROAD = /^src\/(main|test)(\/(java|kotlin|scala|resources))?$/;

/** The paths in an item of a plan's file list, which may carry remarks, code marks and line numbers. */
function pathsIn(item: string): string[] {
  const words = item.replaceAll("\\", "/").split(/[\s`,;"']+|\]\(/).map((word) =>
    word.slice(0, 300).replace(/^[*([]+|[:#]L?\d[\d:L-]*|[*)\].:]+$/g, "").replace(/^\.\//, "").replace(
      /\/(\*.*)?$/,
      "",
    )
  );
  return words.filter((word) => /^(?!\w+:|e\.g$|i\.e$).*(\/|\w\.[a-z]\w*$)/i.test(word));
}

/** The ways to mention a path: itself, its name, and the folders it lies in below the top level. */
function namesOf(file: string): string[] {
  const parts = file.split("/");
  const name = parts.at(-1)!;
  const folders = parts.map((_, i) => parts.slice(0, i).join("/")).slice(2).filter((folder) => !BROAD.test(folder));
  const isDistinctive = name.includes(".") && !COMMON.test(name);
  return [...parts.length > 1 ? [file] : [], ...isDistinctive ? [name] : [], ...folders];
}

/** Whether the text from `start` to `end` is a whole path, and not part of another. */
function standsAlone(text: string, start: number, end: number): boolean {
  // A link may climb to the root first: `../../src/a.ts`.
  const before = text.slice(Math.max(0, start - 40), start).replace(/(\.{0,2}\/)+$/, "");
  const after = text.slice(end, end + 4).replace(/^\/\**|^\./, "");
  return !/[\w@.-]$/.test(before) && !/^[\w@-]/.test(after);
}

/** Each record in force that mentions one of the files, with the first file that it mentions. */
export function recordsMentioning(files: readonly string[], records: readonly Source[]): Mention[] {
  const named = new Map<string, string>();
  for (const file of files.flatMap(pathsIn)) {
    for (const name of namesOf(file)) if (!named.has(name)) named.set(name, file);
  }
  if (named.size === 0) return [];
  // One pass over each text, with the longest name first so that a path wins over its folder.
  const names = [...named.keys()].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(names.map((name) => name.replace(/[^\w/]/g, "\\$&")).join("|"), "g");
  const mentions: Mention[] = [];
  for (const { path, title, superseded, text } of records) {
    if (superseded) continue;
    pattern.lastIndex = 0;
    let match = pattern.exec(text);
    while (match && !standsAlone(text, match.index, pattern.lastIndex)) match = pattern.exec(text);
    if (match) mentions.push({ path, title, file: named.get(match[0])! });
  }
  return mentions;
}
