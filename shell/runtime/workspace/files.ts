/** The files that the user saves and loads by name. */
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { parseBlueprintFile } from "../../../core/loop/blueprint_file.ts";
import type { LoopOptions } from "../../../core/loop/options.ts";
import type { FileToSave } from "../../../core/protocol/effect.ts";
import { writeYaml } from "../../../core/util/yaml.ts";
import { DISK, expandHome, messageOf, readText, realPath } from "../disk.ts";
import type { Driver } from "../driver.ts";

export function locate({ host }: Driver, path: string): string {
  return resolve(host.cwd, expandHome(path));
}

export function saveFile(driver: Driver, save: FileToSave): void {
  const { path, text, overwrite, of } = save;
  const file = locate(driver, path);
  if (DISK.isDirectory(file) || path.endsWith("/")) throw new Error(`${path} is a folder. Give the name of a file.`);
  if (!overwrite && existsSync(file)) return driver.send({ type: "file_exists", save });
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { flag: overwrite ? "w" : "wx" });
  driver.tell(`Saved ${path}.`);
  if (of) driver.send({ type: "plan_saved", path: realPath(file), ...of });
}

export function saveBlueprint(driver: Driver, path: string, content: unknown): void {
  saveFile(driver, { path, text: writeYaml(content), overwrite: false });
}

export function loadBlueprint(driver: Driver, path: string, options: LoopOptions): void {
  let request;
  try {
    const text = readText(locate(driver, path));
    request = text === undefined
      ? `There is no file ${path}. Give a loop's id, or a file from /loop-save.`
      : parseBlueprintFile(text, path, options);
  } catch (error) {
    request = messageOf(error);
  }
  driver.send({ type: "blueprint_loaded", request });
}
