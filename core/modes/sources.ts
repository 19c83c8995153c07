/** From the files on disk, and those that the user last had in force, to what holds now and what awaits their word. */
import { shortPath } from "../util/path.ts";
import { sameJson, shellQuote } from "../util/text.ts";
import { type FileToRead, parseConfig } from "./config.ts";
import { type Config, type ConfigResult, isProjectFile, type Source } from "./mode.ts";

/** The sources, each list in the same order. */
export type Sources = {
  readonly cwd: string;
  /** As they are on disk. */
  readonly found: readonly Source[];
  /** As they were before any change that the user must be asked about. */
  readonly trusted: readonly Source[];
  /** As they are in force, if the session has begun. */
  readonly lastGood?: readonly Source[];
};

function isProjects({ files }: Source): boolean {
  return files.some(isProjectFile);
}

/** A project's check is written for the folder of its config, and the session may have started below that. */
function fromCwd(check: string, folder: string, cwd: string): string {
  return folder === cwd ? check : `cd ${shellQuote(shortPath(cwd, folder).replace(/[^/]+/g, ".."))} && ${check}`;
}

/** The config of `sources`, and then the limits of `limiting`. */
function configOf(base: Config, cwd: string, sources: readonly Source[], limiting: readonly Source[]): ConfigResult {
  let config = base;
  const [faults, checks]: [string[], string[]] = [[], []];
  for (const { folder, files, accepted, lost } of sources) {
    const whole = (file: FileToRead): FileToRead => ({ ...file, whole: !lost && (accepted || !isProjectFile(file)) });
    const read = parseConfig(config, files.map(whole));
    const { checks: own = [], ...rest } = read.config;
    config = rest;
    faults.push(...read.faults);
    checks.push(...own.map((check) => files.some(isProjectFile) ? fromCwd(check, folder, cwd) : check));
  }
  config =
    parseConfig(config, limiting.flatMap(({ files }) => files.map((file) => ({ ...file, whole: false })))).config;
  return { config: checks.length > 0 ? { ...config, checks: [...new Set(checks)] } : config, faults };
}

/** Reads the sources over `base`. */
export function readSources(base: Config, { cwd, found: given, trusted, lastGood = trusted }: Sources): ConfigResult {
  const build = (sources: readonly Source[], limiting: readonly Source[] = []): Config => (
    { ...configOf(base, cwd, sources, limiting).config, sources }
  );
  const differs = (source: Source, other: Source): boolean =>
    other.lost !== undefined || !sameJson(source.files, other.files);
  const found = given.map((source, i) => trusted[i]!.accepted && !differs(source, trusted[i]!) ? trusted[i]! : source);
  const { config: asFound, faults } = configOf(base, cwd, found, []);
  const waiting = found.filter((source) => isProjects(source) && !source.accepted);
  const whole = build(found.map((source) => waiting.includes(source) ? { ...source, accepted: true } : source));
  const noting = (config: Config): Config => {
    const unaccepted_checks = whole.checks?.filter((check) => !config.checks?.includes(check)) ?? [];
    return unaccepted_checks.length > 0 ? { ...config, unaccepted_checks } : config;
  };
  if (faults.length > 0) {
    const kept = build(lastGood, found.filter((source, i) => differs(source, lastGood[i]!)));
    return { config: { ...asFound, sources: found }, faults, kept: noting(kept) };
  }

  const needsLeave = !sameJson(meaningOf(whole), meaningOf(asFound));
  // What the user accepted stays in force until they accept what has taken its place.
  const replaced = found.filter((source, i) => needsLeave && waiting.includes(source) && trusted[i]!.accepted);
  const config = build(found.map((source, i) => replaced.includes(source) ? trusted[i]! : source), replaced);
  const limiting = found.filter((source, i) =>
    differs(source, trusted[i]!) && (isProjects(source) || trusted[i]!.lost)
  );
  return {
    config: noting(config),
    faults,
    kept: noting(build(trusted, limiting)),
    ...needsLeave && { offer: { config: whole, sources: waiting } },
  };
}

/** All that a config says, whatever the order of its keys. */
function meaningOf({ sources: _sources, build_mode: _builder, modes, ...settings }: Config): unknown {
  return [settings, ...modes].map((each) => Object.entries(each).filter(([, value]) => value !== undefined).sort());
}
