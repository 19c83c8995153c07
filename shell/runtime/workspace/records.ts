/** Finds a project's decision records: in the usual folders, and wherever a designing mode has put one. */
import { appendFileSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import {
  type DecisionRecord,
  isRecordName,
  listRecords,
  readRecord,
  RECORD_FOLDER_FILE,
  RECORD_FOLDERS,
  recordFolderIn,
} from "../../../core/records/records.ts";
import { MAX_FILE_BYTES } from "../../../core/util/file_limit.ts";
import { isWithin, shortPath } from "../../../core/util/path.ts";
import { digest } from "../../../core/util/text.ts";
import { attempt, DISK, realPath } from "../disk.ts";
import type { Driver } from "../driver.ts";
import { dataFolderOf } from "../setup.ts";

/** The documents that any session has written for this project are listed in a file of the user's own, one to a line. */
function listOf({ host, setup }: Driver): string {
  return join(dataFolderOf(host), "documents", digest(setup.project[0]));
}

export function rememberDocuments(driver: Driver, paths: readonly string[]): void {
  mkdirSync(dirname(listOf(driver)), { recursive: true, mode: 0o700 });
  appendFileSync(
    listOf(driver),
    paths.filter((path) => isWithin(path, driver.setup.project[0])).map((path) => `${path}\n`).join(""),
  );
}

export function findRecords(driver: Driver): (DecisionRecord & { text: string })[] {
  const { cwd, project: [root] } = driver.setup;
  const textOf = (path: string): string | undefined =>
    attempt(() => {
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(path, "utf8") : undefined;
    });
  const folders = [...new Set([root, cwd])].flatMap((base) =>
    [...RECORD_FOLDERS, recordFolderIn(textOf(join(base, RECORD_FOLDER_FILE)) ?? "") ?? []].flat().map((folder) =>
      join(base, folder)
    )
  ).filter(DISK.isDirectory).map((folder) => realPath(folder));
  const paths = new Set([
    ...[...new Set(folders)].flatMap((folder) =>
      DISK.list(folder).filter(isRecordName).map((name) => `${folder}/${name}`)
    ),
    ...(textOf(listOf(driver)) ?? "").split("\n").filter(Boolean),
    ...driver.state.approval.documents.map((path) => resolve(cwd, path)),
  ]);
  return [...paths].flatMap((path) => {
    const text = textOf(path);
    return text === undefined ? [] : [{ ...readRecord(shortPath(path, cwd), text), text }];
  });
}

export function recordList(driver: Driver): string {
  return listRecords(findRecords(driver));
}
