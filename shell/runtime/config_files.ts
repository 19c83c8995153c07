/** Finds and reads the config files, and keeps their records. The YAML parser is loaded only if there is a file. */
import { join } from "node:path";
import type { Site } from "../../core/guard/rules.ts";
import { BUILTIN_CONFIG, BUILTIN_DIGESTS } from "../../core/modes/builtin.ts";
import { roleOfFile } from "../../core/modes/file_names.ts";
import type { Config, ConfigFile, ConfigResult, Source } from "../../core/modes/mode.ts";
import { holdsAmong, isBare, weighSources } from "../../core/modes/trust.ts";
import type { Setup } from "../../core/session/setup.ts";
import { digest, sameJson } from "../../core/util/text.ts";
import { ConfigRecords } from "./config_records.ts";
import { listFolder, messageOf, readText } from "./disk.ts";
import type { Host } from "./ports.ts";
import { dataFolderOf } from "./setup.ts";

function readFile(kind: ConfigFile["kind"], path: string, misnamed?: string): ConfigFile {
  try {
    const text = readText(path);
    if (text === undefined) return { kind, path, text: "", fault: `${path}: this link leads nowhere.` };
    return { kind, path, text, ...misnamed && { fault: `${path}: ${misnamed}` } };
  } catch (error) {
    return { kind, path, text: "", fault: messageOf(error) };
  }
}

/** The modes by name, and then the settings. */
function readFolder(folder: string, inProject: boolean): ConfigFile[] {
  try {
    const files = listFolder(folder).toSorted().flatMap((name) => {
      const role = roleOfFile(name, inProject);
      return role ? [readFile(role.kind, join(folder, name), role.misnamed)] : [];
    });
    return files.toSorted((a, b) => Number(b.kind.endsWith("mode")) - Number(a.kind.endsWith("mode")));
  } catch (error) {
    return [{ kind: inProject ? "project" : "user", path: folder, text: "", fault: messageOf(error) }];
  }
}

export class ConfigFiles {
  private readonly records: ConfigRecords;
  private seen: readonly Source[] | undefined;
  private hasFailed = false;
  /** The holds of this session, which stand even if their records could not be written or have been removed. */
  private holds: readonly Source[] = [];

  constructor(private readonly host: Pick<Host, "configFolder" | "modeFiles" | "dataFolder">) {
    this.records = new ConfigRecords(join(dataFolderOf(host), "config"));
  }

  /**
   * With "always", the files are trusted as they are unless a record holds others. With "if changed", those of
   * `inForce` are, as they are at the start of a session that replaces one.
   */
  async read(
    site: Site,
    when: "always" | "if changed" | "replacing",
    inForce?: Config,
  ): Promise<ConfigResult | undefined> {
    const onDisk = this.find(site);
    if (when === "if changed" && sameJson(this.seen, onDisk)) return undefined;
    this.seen = onDisk;
    const sources = weighSources(onDisk, {
      standing: when === "always" ? this.holds : inForce?.sources,
      inForce: inForce?.sources,
      held: (folder) => this.records.held(folder),
      accepted: (folder) => this.records.accepted(folder),
    });
    if (isBare(sources)) return { config: { ...BUILTIN_CONFIG, sources: sources.found }, faults: [] };
    const { readSources } = await import("../../core/modes/sources.ts");
    return readSources(BUILTIN_CONFIG, { cwd: site.cwd, ...sources });
  }

  /** Keeps the sources in force for as long as a restart must not take those on disk in their place. */
  keep(setup: Setup, sources: readonly Source[], running: boolean): void {
    // A subagent runs within its parent's turn, whose record covers it.
    if (this.host.configFolder === undefined || setup.isChild) return;
    this.holds = running ? sources : holdsAmong(sources, this.find(setup));
    try {
      for (const source of sources) {
        if (running) this.records.watch(source);
        else if (this.holds.includes(source)) this.records.hold(source);
        else this.records.release(source);
      }
    } catch (error) {
      if (this.hasFailed) return;
      this.hasFailed = true;
      throw new Error(
        `The config in force cannot be recorded, so a restart takes the files as they are: ${messageOf(error)}`,
      );
    }
  }

  accept(sources: readonly Source[]): void {
    for (const source of sources) this.records.accept(source);
  }

  private find({ home, cwd, project: [root] }: Site): Source[] {
    const { configFolder, modeFiles } = this.host;
    const shipped = (modeFiles?.() ?? []).map((path) => readFile("mode", path))
      .filter(({ text }) => !BUILTIN_DIGESTS.includes(digest(text)));
    if (configFolder === undefined) return [{ folder: home, files: shipped }];
    return [...new Set([home, root, cwd])].map((folder) => ({
      folder,
      files: [...folder === home ? shipped : [], ...readFolder(join(folder, configFolder), folder !== home)],
    }));
  }
}
