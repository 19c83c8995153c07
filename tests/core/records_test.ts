/** Decision records. The samples are model-written. */
import assert from "node:assert/strict";
import {
  isRecordName,
  listRecords,
  readRecord,
  RECORD_FOLDERS,
  recordFolderIn,
  recordsMentioning,
} from "../../core/records/records.ts";

Deno.test("records: where they are, and which files are records", () => {
  const usual = [
    "docs/adr",
    "doc/adr",
    "docs/decisions",
    "doc/decisions",
    "docs/architecture/decisions",
    "doc/architecture/decisions",
    "adr",
  ];
  assert.deepEqual(usual.filter((folder) => !RECORD_FOLDERS.includes(folder)), []);
  assert.deepEqual(["\ufeff./a\\b/\r\n", "", "/a", "../a", "C:\\a"].map(recordFolderIn), [
    "a/b",
    ...Array(4).fill(undefined),
  ]);
  const records = ["0001-use-a-template-engine.md", "index-by-date.md", "ADR-2.MD", "3.adoc"];
  const others = [
    "README.md",
    "readme.de.md",
    "index.md",
    "_index.md",
    "template.md",
    "adr-template-bare.md",
    "0000-template.md",
    ".a.md",
    "1.png",
  ];
  assert.deepEqual([...records, ...others].filter(isRecordName), records);
});

Deno.test("readRecord: finds the title", () => {
  const titles = {
    "\ufeff# 1. Use SQL \r\n\r\nDate: x": "1. Use SQL",
    "---\n# optional\nstatus: accepted\n---\n# Use SQL": "Use SQL",
    '---\ntitle: "Use SQL"\n---\n## Context': "Use SQL",
    "Use SQL\r\n=======\r\n": "Use SQL",
    "= Use \x1b[1mSQL": "Use SQL",
    "text": "0001-sql",
  };
  for (const [text, title] of Object.entries(titles)) {
    assert.deepEqual(readRecord("adr/0001-sql.md", text), { path: "adr/0001-sql.md", title, superseded: false });
  }
});

Deno.test("readRecord: only a record's own status retires it", () => {
  const gone = [
    "# A\n\n## Status\n\nSuperseded by [2. B](2.md)\n\n## Context",
    "# A\r\n\r\n## Status\r\n\r\nAccepted\r\n\r\nSuperceded by 2\r\n",
    '---\nstatus: "superseded by ADR-2"\n---\n# A',
    "---\nid: 1\nsuperseded_by: 2\n---\n# A",
    "# A\n- Status: deprecated",
    "# A\n**Status:** ❌ Rejected",
    "# A\n* **Status**: ~~Accepted~~ Obsolete",
    "# A\nStatus: Accepted, superseded by 2",
    "# A\n| Date | x |\n|-|-|\n| Status | Superseded |",
    "# A\n| Date | Status | By |\n|-|-|-|\n| x | Deprecated | y |",
    "# [Superseded] A",
  ];
  const live = [
    "# A\n## Status\nAccepted\n\nSupersedes ADR-3\n## Context\nSuperseded by nothing",
    "# A\nStatus: Accepted (supersedes 3, which is deprecated)",
    "# A\nStatus: Accepted, partly superseded by 2",
    "---\nstatus: accepted\nsuperseded_by: null\n---\n# A",
    "# A\n- Status: Accepted\n- Superseded by: none",
    "# Remove deprecated calls\nStatus codes are rejected\n## Rejected options",
    "# A\n| Status | Rejected options |\n|-|-|\n| Accepted | y |",
  ];
  assert.deepEqual([...gone, ...live].filter((text) => readRecord("a.md", text).superseded), gone);
});

Deno.test("listRecords: newest first, within the budget, with a count of the rest", () => {
  const record = (path, superseded = false) => ({ path, title: "A title of some length", superseded });
  const records = [record("a/9.md"), record("b/y.md"), record("b/x.md"), record("a/11.md", true), record("a/10.md")];
  const lines = ["a/10.md", "a/9.md", "b/x.md", "b/y.md"].map((path) => `- ${path}: A title of some length`);
  const all = lines.join("\n");
  assert.equal(listRecords(records, all.length), all);
  assert.equal(listRecords(records, all.length - 1), [...lines.slice(0, 3), "1 more in b"].join("\n"));
  assert.equal(listRecords(records, 70), `${lines[0]}\n3 more in b, a`);
  assert.equal(listRecords(records, 6), "4 more");
  assert.equal(listRecords([]), "");
  assert.equal(
    listRecords(["4.md", "b/3.md", "c/2.md", "d/1.md"].map((path) => record(path.replace(".md", "-a.md"))), 31),
    "4 more in ., b, c and elsewhere",
  );
  assert.match(listRecords([record("2024-01-31-a.md"), record("2024-02-01-b.md")]), /^- 2024-02/);
});

Deno.test("recordsMentioning: by path, by a distinctive name, or by a folder below the top", () => {
  const found = (item, text, superseded = false) =>
    recordsMentioning([item], [{ path: "1.md", title: "T", superseded, text }]);
  assert.deepEqual(found("`src/db/pool.ts:12` (new)", "See src/db/pool.ts."), [{
    path: "1.md",
    title: "T",
    file: "src/db/pool.ts",
  }]);
  const rows = [
    ["src/db/pool.ts", [
      "`pool.ts`",
      "in src/db",
      "src/db/ holds",
      "src/db/**",
      "[x](../../src/db/pool.ts)",
      "spool.ts, pool.ts",
    ], [
      "src",
      "src/",
      "spool.ts",
      "pool.tsx",
      "lib/pool.ts",
      "src/db/other.ts",
      "src/dbx",
      "web/src/db",
      "pool",
    ]],
    ["./src/index.ts - exports", ["src/index.ts"], ["index.ts", "exports"]],
    ["README.md, e.g. the top", [], ["README.md", "e.g. this"]],
    ["**src\\db\\**", ["src/db"], ["db"]],
    ["src/main/java/A.java", ["A.java"], ["src/main/java"]],
  ];
  for (const [item, yes, no] of rows) {
    assert.deepEqual([...yes, ...no].filter((text) => found(item, text).length > 0), yes);
  }
  assert.deepEqual(found("a/pool.ts", "pool.ts", true), []);
  assert.deepEqual(found("nothing", ""), []);
  const both = [{ path: "1.md", title: "T", superseded: false, text: "a/b/d.ts d.ts" }];
  assert.equal(recordsMentioning(["a/b/c.ts", "a/b/d.ts", "e/d.ts"], both)[0].file, "a/b/d.ts");
});
