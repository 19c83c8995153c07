/** A plan, and the Markdown in which the user sees, edits and saves it. */
import { oneLine, printable } from "../util/text.ts";

/** A plan. `text` is what gets built; the other fields are what it says. */
export type Plan = {
  readonly text: string;
  readonly goal: string;
  readonly steps: readonly string[];
  readonly files: readonly string[];
  readonly tests: readonly string[];
  readonly risks: readonly string[];
};

const SECTIONS = ["steps", "files", "tests", "risks"] as const;
type Section = (typeof SECTIONS)[number];

export const MAX_PLAN_LENGTH = 50_000;

/** The path or glob in an item of a plan's files, which may have a remark after it. */
export function pathOfItem(item: string): string {
  return /^`([^`]+)`/.exec(item)?.[1] ?? item.replace(/(\s+[(—–-]|:\s).*$/s, "");
}

export function plannedPaths({ files }: Plan): string[] {
  return files.map(pathOfItem);
}

/** The plan with these parts. Nothing that the user cannot see is left in them. */
export function composePlan(given: { readonly goal: string } & Partial<Omit<Plan, "text">>): Plan {
  const clean = (section: Section): string[] =>
    (given[section] ?? []).map((item) => printable(item).trim()).filter(Boolean);
  const steps = clean("steps").map((step, i) => step.replace(new RegExp(`^${i + 1}[.)]\\s+`), ""));
  const parts = {
    goal: printable(given.goal).trim().replace(/\s+/g, " "),
    steps,
    files: clean("files"),
    tests: clean("tests"),
    risks: clean("risks"),
  };
  const sections = SECTIONS.filter((section) => parts[section].length > 0).map((section) => {
    const items = parts[section].map((item, i) => {
      const shown = section === "tests" && !/[`\n]/.test(item) ? `\`${item}\`` : item.replaceAll("\n", "\n   ");
      return `${section === "steps" ? `${i + 1}.` : "-"} ${shown}`;
    });
    return [`## ${section[0]!.toUpperCase()}${section.slice(1)}`, ...items].join("\n");
  });
  return { ...parts, text: [`# ${parts.goal}`, ...sections].join("\n\n") };
}

/** Reads a plan that the user edited, or that the agent gave in prose. The text stays, with its steps renumbered. */
export function parsePlan(markdown: string): Plan {
  const source = printable(markdown).trim().split("\n");
  const found: Record<Section, string[]> = { steps: [], files: [], tests: [], risks: [] };
  const headed = source.some((line) => sectionOf(line) === "steps");
  let section: Section | undefined;
  let items: string[] | undefined;
  let inFence = false;
  const text = source.map((line) => {
    const item = /^ ?(\d+[.)]|[-*+])\s+(?:\[[ xX]\]\s+)?(.*)$/s.exec(line);
    if (line.startsWith("```")) [inFence, items] = [!inFence, undefined];
    else if (inFence) {
      if (section === "tests" && /^\s*[^#\s]/.test(line)) found.tests.push(line);
    } else if (/^#+\s/.test(line) || sectionOf(line)) [section, items] = [sectionOf(line), undefined];
    else if (item) {
      const numbered = /\d/.test(item[1]!);
      // Without a heading, the steps are the last list that counts from 1.
      if (!section && numbered && !headed && parseInt(item[1]!) === 1) found.steps = [];
      items = section ? found[section] : numbered && !headed ? found.steps : undefined;
      items?.push(item[2]!);
      if (items === found.steps && numbered) return line.replace(/\d+/, String(items.length));
    } else if (items && /^\s/.test(line)) items[items.length - 1] += `\n${line.replace(/^ {1,3}/, "")}`;
    else if (line !== "") items = undefined;
    return line;
  }).join("\n");
  const list = (name: Section): string[] =>
    found[name].map((item) => item.trim().replace(/^`([^`]+)`$/, "$1")).filter(Boolean);
  const goal = oneLine(source[0]!.replace(/^#+\s*/, ""), 300);
  return { text, goal, steps: list("steps"), files: list("files"), tests: list("tests"), risks: list("risks") };
}

function sectionOf(line: string): Section | undefined {
  const name = /^(?:#+\s*|\*\*)?(\w+)[:*]*\s*$/.exec(line)?.[1]?.toLowerCase();
  return SECTIONS.find((section) => section === name);
}

/** What changed from one revision to the next, a line for each item. */
export function planChanges(before: Plan, after: Plan): string[] {
  const changes = before.goal === after.goal ? [] : [`- goal: ${before.goal}`, `+ goal: ${after.goal}`];
  for (const section of SECTIONS) {
    const [old, now] = [new Set(before[section]), new Set(after[section])];
    const only = (sign: string, here: Set<string>, there: Set<string>): string[] =>
      [...here].filter((item) => !there.has(item)).map((item) =>
        `${sign} ${section.slice(0, -1)}: ${oneLine(item, 200)}`
      );
    changes.push(...only("-", old, now), ...only("+", now, old));
    const kept = (here: Set<string>, there: Set<string>): string =>
      [...here].filter((item) => there.has(item)).join("\n");
    if (section === "steps" && kept(old, now) !== kept(now, old)) changes.push("~ the steps are in another order");
  }
  return changes;
}
