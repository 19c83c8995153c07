/** Items of a list that YAML reads without complaint, but that would never match what their writer meant. */

/** Why the item cannot be taken as it stands, and the items that were probably meant. */
export type Slip = { readonly cause: string; readonly meant: readonly string[] };

type Kind = "command" | "path" | "tool";
type Rule = readonly [kinds: readonly Kind[], sign: RegExp, cause: string, mend: (item: string) => readonly string[]];

const KINDS: Readonly<Record<string, Kind>> = {
  deny_commands: "command",
  allow_commands: "command",
  protected_paths: "path",
  secret_paths: "path",
  test_paths: "path",
  writable_paths: "path",
  enabled_tools: "tool",
  allow_tools: "tool",
};
const ALL: readonly Kind[] = ["command", "path", "tool"];
const COMMAS = "has a comma. Write a list as [a, b], or with one item to a line.";

/** Commas in braces belong to a glob. */
function splitAtCommas(item: string): string[] {
  return item.split(/,(?![^{}]{0,200}\})/);
}

const RULES: readonly Rule[] = [
  [ALL, /\S\s*\n\s*\S/, "has several lines. Begin each item with a dash and a space.", (item) => item.split("\n")],
  [ALL, /^[-–—•]/, "begins with a dash. Begin an item with - and a space.", (item) => item.split(/(?:^|\s)[-–—•]/)],
  [
    ALL,
    /^[“”„‘’«»]|[“”„‘’«»]$/,
    "has curly quotes. Use straight ones, or none.",
    (item) => [item.replace(/[“”„‘’«»]/g, "")],
  ],
  [ALL, /[\u200b\ufeff]/, "has an invisible character. Type it anew.", (item) => [item.replace(/[\u200b\ufeff]/g, "")]],
  [["command", "path"], /^[^{]*,\s/, COMMAS, splitAtCommas],
  [
    ["command"],
    /^bash\(.*\)$|:\*$|^(?!rm )\w[^*]*\*$/i,
    "is a pattern. Give only the command's first words.",
    (item) => [item.replace(/^bash\(|:?\*?\)?$/gi, "")],
  ],
  [
    ["command"],
    /^\*|^(?!rm ).*\s\*\s/,
    "is a pattern. Give only the command's first words.",
    (item) => [item.split("*")[0]!],
  ],
  [["command"], /\s(\||\|\||&&)\s|;\s/, "joins several commands. Each is judged alone, so give one.", () => []],
  [["path"], /\\[\w.]/, "has a backslash. Write paths with /.", (item) => [item.replaceAll("\\", "/")]],
  [
    ["path"],
    /^\$\{?[A-Z_]+\}?\//,
    "has a variable, which is not expanded. Write ~/ for your home.",
    (item) => [item.replace(/^\$\{?HOME\}?/, "~")],
  ],
];

/** The slip in an item of the list `key`. `isAlone`: it was given as text, and not in a list. */
export function slipIn(key: string, given: string, isAlone: boolean): Slip | undefined {
  if (!Object.hasOwn(KINDS, key)) return undefined;
  const [kind, item] = [KINDS[key]!, given.trim()];
  // As a glob, it would match all other names.
  if (kind !== "command" && key !== "test_paths" && item.startsWith("!")) {
    return { cause: "begins with !, but this list can have no exceptions.", meant: [] };
  }
  const rules = RULES.filter(([kinds]) => kinds.includes(kind));
  const hasCommas = isAlone && key !== "enabled_tools" && splitAtCommas(item).length > 1;
  const cause = rules.find(([, sign]) => sign.test(item))?.[2] ?? (hasCommas ? COMMAS : undefined);
  if (cause === undefined) return undefined;
  let meant = hasCommas ? splitAtCommas(item) : [item];
  for (const [, sign, , mend] of rules) {
    meant = meant.flatMap((each) => sign.test(each.trim()) ? mend(each.trim()) : [each]);
  }
  return { cause, meant: meant.map((each) => each.trim()).filter(Boolean) };
}
