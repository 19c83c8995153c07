/** The files that the user saves and loads by name. */
import { accessSync, constants, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { findNamedLoop, parseBlueprintFile } from "../../../core/loop/blueprint_file.ts";
import type { LoopRequest } from "../../../core/loop/loop.ts";
import type { LoopOptions } from "../../../core/loop/options.ts";
import type { FileToSave } from "../../../core/protocol/effect.ts";
import { writeYaml } from "../../../core/util/yaml.ts";
import { DISK, expandHome, listFolder, messageOf, readText, realPath } from "../disk.ts";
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

/** Why a loop's report could not be written to this path, if that can be told before the loop runs. */
export function faultOfReport(driver: Driver, path: string): string | undefined {
  const file = locate(driver, path);
  if (DISK.isDirectory(file) || path.endsWith("/")) return `--report: ${path} is a folder. Give the name of a file.`;
  let nearest = file;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  if (nearest !== file && !DISK.isDirectory(nearest)) return `--report: ${nearest} is not a folder.`;
  try {
    accessSync(nearest, constants.W_OK);
    return undefined;
  } catch (error) {
    return `--report: ${path} cannot be written (${messageOf(error)}).`;
  }
}

export function saveBlueprint(driver: Driver, path: string, content: unknown): void {
  saveFile(driver, { path, text: writeYaml(content), overwrite: false });
}

/** The folders of the project's named loops, the nearest first. They lie beside those of its config. */
function loopFolders({ host: { configFolder }, setup: { cwd, project: [root] } }: Driver): string[] {
  if (configFolder === undefined) return [];
  return [...new Set([cwd, root])].map((folder) => join(folder, dirname(configFolder), "loops"));
}

function readBlueprint(driver: Driver, given: string, options: LoopOptions): LoopRequest | string {
  const folders = loopFolders(driver).map((path) => ({
    path: relative(driver.setup.cwd, path),
    names: listFolder(path),
  }));
  const named = findNamedLoop(given, folders);
  const file = locate(driver, given);
  // A folder or a script that has a loop's name, such as `docs` or `lint`, is not what was meant.
  const isMeant = !DISK.isDirectory(file) && ("fault" in named || given.includes("."));
  const text = isMeant ? readText(file) : undefined;
  if (text !== undefined) return parseBlueprintFile(text, given, options);
  if ("fault" in named) return named.fault;
  const found = readText(resolve(driver.setup.cwd, named.path));
  return found === undefined
    ? `${named.path}: this link leads nowhere.`
    : parseBlueprintFile(found, named.path, options);
}

export function loadBlueprint(driver: Driver, path: string, options: LoopOptions): void {
  let request;
  try {
    request = readBlueprint(driver, path, options);
  } catch (error) {
    request = messageOf(error);
  }
  driver.send({ type: "blueprint_loaded", request });
}
