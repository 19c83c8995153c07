/** What one config file or mode file says: its faults, and all that is sound beside them. */
import { MAX_FILE_BYTES, tooLarge } from "../util/file_limit.ts";
import { basename } from "../util/path.ts";
import { isRecord, loosen, type Problem, type Schema, soundPart } from "../util/schema.ts";
import { didYouMean, nearest, oneLine } from "../util/text.ts";
import { readYaml, salvageYaml } from "../util/yaml.ts";
import { splitFrontMatter } from "./front_matter.ts";
import { MODE_SCHEMA, PROJECT_SCHEMA, USER_SCHEMA } from "./keys.ts";
import type { Config, ConfigFile, Mode } from "./mode.ts";
import { slipIn } from "./slips.ts";
import { MODE_FILES } from "./texts.ts";

export type Keys = Partial<Mode>;

/** A file's settings and modes. One that is not YAML as a whole is read in parts, each with settings of its own. */
export type Statement = {
  readonly settings: readonly Partial<Config>[];
  readonly modes: readonly (readonly [name: string, keys: Keys])[];
  readonly faults: readonly string[];
  /** Words a problem found later, with its file and line. */
  locate(problem: Problem): string;
};

type Reading = Pick<Statement, "faults" | "locate"> & { readonly parts: readonly Record<string, unknown>[] };

/** `/mode` takes these as its own words. */
const RESERVED = ["build", "status", "reload", "why", "allow"];
const MAX_MODES = 200;
const LIMIT_LINE = /^ {0,3}(enabled_tools|bash_policy|writable_paths|deny_commands|on_block|jail_network) *[:=]/;

export function readStatement(file: ConfigFile): Statement {
  const { kind, path, text } = file;
  const [isMode, isTooLarge] = [kind.endsWith("mode"), text.length > MAX_FILE_BYTES];
  const empty = isMode && text.trim() === "" ? `${path}: this file is empty.` : undefined;
  const fault = file.fault ?? (isTooLarge ? tooLarge(path) : empty);
  const statement = (isMode ? readMode : readSettings)(isTooLarge ? { ...file, text: "" } : file);
  return fault ? { ...statement, faults: [fault, ...statement.faults] } : statement;
}

/** The value with each slip in its lists mended. Each is added to `problems`. */
function mend(value: unknown, problems: Problem[], path: readonly string[] = []): unknown {
  if (!isRecord(value) || path.length > 1) return value;
  const entries = Object.entries(value).map(([key, given]) => {
    if (isRecord(given)) return [key, mend(given, problems, [...path, key])];
    const isAlone = !Array.isArray(given);
    const before = problems.length;
    const items = [given].flat().flatMap((item, i): readonly unknown[] => {
      const slip = typeof item === "string" ? slipIn(key, item, isAlone) : undefined;
      if (!slip) return [item];
      const message = `"${oneLine(String(item), 40)}" ${slip.cause}`;
      problems.push({ path: [...path, key, ...isAlone ? [] : [String(i)]], message });
      return slip.meant;
    });
    return [key, problems.length > before ? items : given];
  });
  return Object.fromEntries(entries);
}

function soundParts(values: readonly unknown[], schema: Schema, problems: Problem[] = []): Record<string, unknown>[] {
  return values.map((value) => soundPart(schema, loosen(schema, mend(value, problems)))).filter(isRecord);
}

function read(text: string, path: string, schema: Schema): Reading {
  const { written, faults, locate } = readYaml(text, path, schema);
  const slips: Problem[] = [];
  const parts = written === undefined ? soundParts(salvageYaml(text), schema) : soundParts([written], schema, slips);
  return { parts, faults: [...faults, ...slips.slice(0, 10).map(locate)], locate };
}

/** Limits below a title, or between other marks than `---`, would be taken for instructions. */
function strayLimit(text: string, { yaml, body }: ReturnType<typeof splitFrontMatter>): string | undefined {
  if (yaml === undefined) return "1: the front matter is not closed by a line of ---.";
  // With front matter, a key in a code block is an example.
  const line = (yaml ? body.replace(/^```[^]*?^```/gm, "") : body).split("\n").find((each) => LIMIT_LINE.test(each));
  if (line === undefined) return undefined;
  const number = text.split(/\r\n?|\n/).findLastIndex((each) => each.trim() === line.trim()) + 1;
  return `${number}: ${LIMIT_LINE.exec(line)![1]} is outside the front matter, which must open on the first line ` +
    "with exactly --- and close with another.";
}

function readMode({ path, text }: ConfigFile): Statement {
  const split = splitFrontMatter(text);
  const { parts, faults, locate } = read(split.yaml ?? "", path, MODE_SCHEMA);
  const stray = strayLimit(text, split);
  const keys: Keys = Object.assign({}, ...parts, ...stray ? soundParts(salvageYaml(text), MODE_SCHEMA) : []);
  const name = (keys.mode ?? basename(path).replace(/\.(md|markdown)(\.txt)?$/i, "")).toLowerCase();
  const badName = nameFault(name);
  const prompt_suffix = [keys.prompt_suffix?.trim(), split.body].filter(Boolean).join("\n\n") || undefined;
  return {
    settings: [],
    modes: badName ? [] : [[name, { ...keys, prompt_suffix }]],
    faults: [
      ...faults,
      ...stray ? [`${path}:${stray}`] : [],
      ...badName ? [locate({ path: ["mode"], message: badName })] : [],
    ],
    locate,
  };
}

function readSettings({ kind, path, text }: ConfigFile): Statement {
  const schema = kind === "user" ? USER_SCHEMA : PROJECT_SCHEMA;
  const { parts, faults: found, locate } = read(text, path, schema);
  const top = Object.keys(schema.properties!);
  const faults = found.map((fault) => {
    const key = /^\d+: ([^.:]+): expected keys and values/.exec(fault.slice(path.length + 1))?.[1];
    if (key === undefined) return fault;
    const isMisplaced = Object.hasOwn(USER_SCHEMA.properties!, key);
    return isMisplaced
      ? locate({ path: [key], message: "only your own config.yaml may set this." })
      : fault + didYouMean(key, top);
  });
  const modes: [string, Keys][] = [];
  for (const [key, keys] of parts.flatMap((part) => Object.entries(part as Record<string, Keys>))) {
    if (top.includes(key)) continue;
    if (modes.length === MAX_MODES) {
      faults.push(`${path}: the file has over ${MAX_MODES} modes.`);
      break;
    }
    const name = key.toLowerCase();
    const twice = modes.some(([earlier]) => earlier === name) ? "this mode is given twice." : undefined;
    const renamed = (keys.mode ?? name).toLowerCase() !== name ? "its mode key names another mode." : undefined;
    const fault = nameFault(name) ?? twice ?? renamed ?? misspelling(name, keys);
    if (fault && found.length === 0) faults.push(locate({ path: [key], message: fault }));
    if (!nameFault(name)) modes.push([name, keys]);
  }
  const settings = parts.map((part) => Object.fromEntries(Object.entries(part).filter(([key]) => top.includes(key))));
  return { settings, modes, faults, locate };
}

/** Limits under a slip of a built-in mode's name would make a new mode, and leave the one that was meant as it is. */
function misspelling(name: string, keys: Keys): string | undefined {
  const meant = nearest(name, Object.keys(MODE_FILES), 1);
  const isNewMode = keys.mode ?? keys.description ?? keys.prompt_suffix ?? keys.enabled_tools;
  if (!meant || meant === name || isNewMode) return undefined;
  return `there is no such mode. Did you mean ${meant}? For a new mode, add "mode: ${name}".`;
}

function nameFault(name: string): string | undefined {
  if (RESERVED.includes(name)) return `"${name}" is a word of /mode, and cannot name a mode.`;
  return /^[\p{L}\d][\p{L}\d_-]*$/u.test(name)
    ? undefined
    : `expected a name of letters, digits, - and _, found "${name}".`;
}
