/** Finds and reads the config files. The YAML parser is loaded only if there is one. */
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { BUILTIN_CONFIG, BUILTIN_DIGESTS } from "../core/builtin.ts";
import type { Site } from "../core/guard/rules.ts";
import type { ConfigFile, ConfigResult } from "../core/modes/config.ts";
import { digest } from "../core/util/text.ts";
import { DISK, readText } from "./disk.ts";

export interface Sources {
  readonly files: readonly ConfigFile[];
  readonly faults: readonly string[];
}

export function readSources({ home, cwd, project: [root] }: Site, packageRoot: string): Sources {
  const folder = join(home, ".pi/modes");
  const files: ConfigFile[] = [];
  const faults: string[] = [];
  const add = (kind: ConfigFile["kind"], path: string): void => {
    try {
      const text = readText(path);
      if (text !== undefined && !(kind === "mode" && BUILTIN_DIGESTS.includes(digest(text)))) {
        files.push({ kind, path, text });
      }
    } catch (error) {
      faults.push((error as Error).message);
    }
  };
  // The bundle holds the built-in modes, so only a file that is newer than it need be read.
  const modified = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const built = modified(`${packageRoot}/dist/pi-gearbox.js`);
  for (const { mode } of BUILTIN_CONFIG.modes) {
    const path = `${packageRoot}/modes/${mode}.md`;
    if (modified(path) > built) add("mode", path);
  }
  for (const name of existsSync(folder) ? [...DISK.list(folder)].sort() : []) {
    if (/^(?!\.|readme\.md$).*\.md$/i.test(name)) add("mode", join(folder, name));
    if (name === "config.yml") faults.push(`${join(folder, name)}: this file is not read. Name it config.yaml.`);
  }
  add("user", join(folder, "config.yaml"));
  for (const each of new Set([root, cwd])) if (each !== home) add("project", join(each, ".pi/modes/config.yaml"));
  return { files, faults };
}

export async function parseSources({ files, faults }: Sources): Promise<ConfigResult> {
  if (files.length === 0) return { config: BUILTIN_CONFIG, faults };
  const read = (await import("../core/modes/config.ts")).parseConfig(BUILTIN_CONFIG, files);
  return { config: read.config, faults: [...faults, ...read.faults] };
}
