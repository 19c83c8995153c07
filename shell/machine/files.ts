/** The files that the user saves and loads by name. */
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { parseBlueprintFile } from "../../core/loop/blueprint_file.ts";
import type { LoopOptions } from "../../core/loop/options.ts";
import { writeYaml } from "../../core/util/yaml.ts";
import { DISK, readText } from "../disk.ts";
import { expandHome } from "../host.ts";
import type { Session } from "../session.ts";

function locate({ ctx }: Session, path: string): string {
  return resolve(ctx.cwd, expandHome(path));
}

export function saveFile(session: Session, path: string, text: string, overwrite: boolean): void {
  const file = locate(session, path);
  if (DISK.isDirectory(file) || path.endsWith("/")) throw new Error(`${path} is a folder. Give the name of a file.`);
  if (!overwrite && existsSync(file)) return session.dispatch({ type: "file_exists", path, text });
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { flag: overwrite ? "w" : "wx" });
  session.tell(`Saved ${path}.`);
}

export function saveBlueprint(session: Session, path: string, content: unknown): void {
  saveFile(session, path, writeYaml(content), false);
}

export function loadBlueprint(session: Session, path: string, options: LoopOptions): void {
  let request;
  try {
    const text = readText(locate(session, path));
    request = text === undefined
      ? `There is no file ${path}. Give a loop's id, or a file from /loop-save.`
      : parseBlueprintFile(text, path, options);
  } catch (error) {
    request = (error as Error).message;
  }
  session.dispatch(
    typeof request === "string" ? { type: "loop_refused", reason: request } : { type: "loop_requested", request },
  );
}
