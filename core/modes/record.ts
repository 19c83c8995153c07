/** The stored form of a source of config. */
import { BOOLEAN, INTEGER, listOf, object, oneOf, parseJson, readAs, STRING } from "../util/schema.ts";
import type { Source } from "./mode.ts";

const FORMAT = 1;

const FILE = object({ kind: oneOf("mode", "user", "project", "project_mode"), path: STRING, text: STRING }, {
  fault: STRING,
});
const RECORD = object({
  v: INTEGER,
  source: object({ folder: STRING, files: listOf(FILE) }, { accepted: BOOLEAN, lost: STRING }),
});

export function writeRecord(source: Source): string {
  return JSON.stringify({ v: FORMAT, source });
}

/** The source that the record at `path` holds for `folder`. If it holds none, the source is lost. */
export function readRecord(text: string, folder: string, path: string): Source {
  const record = readAs(RECORD, parseJson(text));
  const isSound = typeof record !== "string" && record.v === FORMAT && record.source.folder === folder;
  return isSound ? record.source : { folder, files: [], lost: path };
}
