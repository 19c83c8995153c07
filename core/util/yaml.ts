/** YAML. The only module that imports `js-yaml`. */
import {
  constructFromEvents,
  CORE_SCHEMA,
  dump,
  type Event,
  EVENT_ID,
  getScalarValue,
  mergeTag,
  parseEvents,
  YAMLException,
} from "js-yaml";
import { MAX_FILE_BYTES, tooLarge } from "./file_limit.ts";
import { loosen, type Problem, type Schema, validate } from "./schema.ts";

const MAX_ALIASES = 100;
const MAX_SALVAGED_KEYS = 500;
const MAX_BROKEN_LINES = 20;

export interface Document {
  /** Sound only if there are no faults. */
  readonly value: unknown;
  /** The value before it was loosened. There is none if the text is not one document of YAML. */
  readonly written?: unknown;
  readonly faults: readonly string[];
  /** Words a problem found later, with its file and line. */
  locate(problem: Problem): string;
}

/** Reads one YAML document against a schema. Each fault names the file, the line and the key. */
export function readYaml(text: string, file: string, schema: Schema): Document {
  let events: Event[] = [];
  const locate = ({ path, message }: Problem): string =>
    `${file}:${lineOf(path, events, text)}: ${path.length > 0 ? `${path.join(".")}: ` : ""}${message}`;
  const refuse = (fault: string): Document => ({ value: undefined, faults: [fault], locate });
  if (text.length > MAX_FILE_BYTES) return refuse(tooLarge(file));
  let documents: unknown[];
  try {
    events = parseEvents(text, {});
    documents = documentsOf(events, text);
  } catch (error) {
    if (!(error instanceof YAMLException)) return refuse(`${file}: ${error}`);
    const line = error.mark?.line ?? 0;
    const source = text.split("\n")[line] ?? "";
    const reason = causeOf(text.split("\n").slice(Math.max(line - 1, 0), line + 1)) ?? error.reason;
    return refuse(`${file}:${line + 1}: ${reason}: ${source.trim().slice(0, 60)}`);
  }
  if (documents.length > 1) return refuse(`${file}: expected one YAML document, found ${documents.length}.`);
  const written = documents[0] ?? null;
  const value = loosen(schema, written);
  return { value, written, faults: validate(schema, value).map(locate), locate };
}

/** What a person would call the fault in these lines, the last of which the parser stopped at. */
function causeOf(lines: readonly string[]): string | undefined {
  const source = lines.at(-1) ?? "";
  if (/^ *\t/.test(source)) return "indent with spaces, not tabs";
  if (source.startsWith("```")) return "remove the Markdown code fence";
  return lines.some((line) => line.includes("\u00a0")) ? "replace the no-break space on or above this line" : undefined;
}

function documentsOf(events: Event[], source: string): unknown[] {
  const options = { source, schema: CORE_SCHEMA.withTags(mergeTag), maxAliases: MAX_ALIASES };
  return constructFromEvents(events, options).filter((document) => document !== null);
}

/** What can be read of a text that is no YAML as a whole: each top-level key by itself, without its broken lines. */
export function salvageYaml(text: string): unknown[] {
  const spaced = text.replace(/\r\n?/g, "\n").replace(/^\t+/gm, (tabs) => "  ".repeat(tabs.length));
  return spaced.split(/\n(?=[^\s#\]}-]|--)/, MAX_SALVAGED_KEYS).flatMap((block) => {
    const lines = block.split("\n");
    for (let tries = 0; tries < MAX_BROKEN_LINES; tries++) {
      const source = lines.join("\n");
      try {
        return documentsOf(parseEvents(source, {}), source);
      } catch (error) {
        const line = error instanceof YAMLException ? error.mark?.line ?? 0 : 0;
        lines.splice(Math.min(line, lines.length - 1), 1);
      }
    }
    return [];
  });
}

/** The line of the key or item at `path`, or of as much of the path as the text has. */
function lineOf(path: readonly string[], events: readonly Event[], text: string): number {
  const open: { isMapping: boolean; count: number; key: string }[] = [];
  let best = { depth: 0, offset: 0 };
  for (const event of events) {
    if (event.type === EVENT_ID.DOCUMENT) continue;
    if (event.type === EVENT_ID.POP) {
      open.pop();
      continue;
    }
    const parent = open.at(-1);
    if (parent) {
      const index = parent.count++;
      if (!parent.isMapping) parent.key = String(index);
      else if (index % 2 === 0 && event.type === EVENT_ID.SCALAR) parent.key = getScalarValue(text, event);
      if (open.length > best.depth && open.every(({ key }, i) => key === path[i])) {
        best = {
          depth: open.length,
          offset: "valueStart" in event ? event.valueStart : "start" in event ? event.start : event.anchorStart,
        };
      }
    }
    if ("start" in event) open.push({ isMapping: event.type === EVENT_ID.MAPPING, count: 0, key: "" });
  }
  return text.slice(0, Math.max(best.offset, 0)).split("\n").length;
}

export function writeYaml(value: unknown): string {
  return dump(JSON.parse(JSON.stringify(value)), { lineWidth: 100 });
}
