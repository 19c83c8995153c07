/** Finds and reads the config files. The YAML parser is loaded only if there is one. */
import { join } from "node:path";
import type { Site } from "../../core/guard/rules.ts";
import { BUILTIN_CONFIG, BUILTIN_DIGESTS } from "../../core/modes/builtin.ts";
import type { ConfigFile } from "../../core/modes/config.ts";
import type { ConfigResult } from "../../core/modes/mode.ts";
import { digest, sameJson } from "../../core/util/text.ts";
import { DISK, messageOf, readText } from "./disk.ts";
import type { Host } from "./ports.ts";

export class ConfigFiles {
  private seen: unknown;

  constructor(private readonly host: Pick<Host, "configFolder" | "modeFiles">) {}

  async read(site: Site, when: "always" | "if changed"): Promise<ConfigResult | undefined> {
    const { files, faults } = this.find(site);
    if (when === "if changed" && sameJson(this.seen, { files, faults })) return undefined;
    this.seen = { files, faults };
    if (files.length === 0) return { config: BUILTIN_CONFIG, faults };
    const read = (await import("../../core/modes/config.ts")).parseConfig(BUILTIN_CONFIG, files);
    return { config: read.config, faults: [...faults, ...read.faults] };
  }

  private find({ home, cwd, project: [root] }: Site): { files: ConfigFile[]; faults: string[] } {
    const { configFolder, modeFiles } = this.host;
    const files: ConfigFile[] = [];
    const faults: string[] = [];
    const add = (kind: ConfigFile["kind"], path: string): void => {
      try {
        const text = readText(path);
        if (text !== undefined && !(kind === "mode" && BUILTIN_DIGESTS.includes(digest(text)))) {
          files.push({ kind, path, text });
        }
      } catch (error) {
        faults.push(messageOf(error));
      }
    };
    for (const path of modeFiles?.() ?? []) add("mode", path);
    if (configFolder === undefined) return { files, faults };
    const folder = join(home, configFolder);
    for (const name of DISK.list(folder).toSorted()) {
      if (/^(?!\.|readme\.md$).*\.md$/i.test(name)) add("mode", join(folder, name));
      if (name === "config.yml") faults.push(`${join(folder, name)}: this file is not read. Name it config.yaml.`);
    }
    add("user", join(folder, "config.yaml"));
    for (const each of new Set([root, cwd])) if (each !== home) add("project", join(each, configFolder, "config.yaml"));
    return { files, faults };
  }
}
