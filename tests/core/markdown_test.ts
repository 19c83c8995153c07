/** Plans as Markdown. The samples are model-written, in the manner of the tools that they name. */
import fc from "fast-check";
import assert from "node:assert/strict";
import { composeText } from "../../core/markdown/compose.ts";
import { asChecklist, readPlan, renumber, withoutStep, withTicks } from "../../core/markdown/plan.ts";
import { renderMarkdown } from "../../core/markdown/render.ts";
import { describeRevision } from "../../core/markdown/revision.ts";

const NOTHING = { goal: "", steps: [], ticked: [], files: [], tests: [], risks: [], changing: [], passedOver: [] };
/** In these tables, ´ stands for a backtick. */
const md = (text) => text.replaceAll("´", "`");
const table = (read, rows) => {
  for (const [text, expected] of rows) assert.deepEqual(read(md(text)), JSON.parse(md(JSON.stringify(expected))), text);
};
const part = (name) => (text) => readPlan(text)[name];

const PLAN = md(`# Queue the imports

## Context
1. Imports block the page

## Tasks
- [x] 1. Add the queue
  - It lives in memory
  - [ ]* 1.1 Test its order
  - [-] 1.2 Drain it
    on exit
- [ ] 2. Use it

## Files to modify
- ´src/queue.ts´
- ´src/import.ts´ (calls it)

## Validation Commands
- ´npm test´ should pass

## Tests that will change
- ´test/import.test.ts´: ´src/import.ts´ no longer waits

## Risks
- Lost on a crash
  - rarely
`);

Deno.test("readPlan: a task list reads the same however it was saved", () => {
  const expected = {
    goal: "Queue the imports",
    steps: ["1. Add the queue", "1.1 Test its order", "1.2 Drain it\non exit", "2. Use it"],
    ticked: [1],
    files: ["src/queue.ts", "`src/import.ts` (calls it)"],
    tests: ["npm test"],
    risks: ["Lost on a crash"],
    changing: ["test/import.test.ts"],
    passedOver: [],
  };
  const saved = [
    PLAN,
    PLAN.replaceAll("\n", "\r\n"),
    PLAN.replaceAll("\n", "\r"),
    `\ufeff${PLAN}`,
    PLAN.replace("- [x]", "* [X]"),
    PLAN.replace("npm test", "npm\u00a0test"),
    PLAN.replaceAll("\n  ", "\n\t"),
    PLAN.replace("Use it", "Use \x1b[8mit"),
    `---\n# a comment\ntodo:\n- [ ] no step\n---\n${PLAN}`,
  ];
  for (const text of saved) assert.deepEqual(readPlan(text), expected, text);
  assert.deepEqual(readPlan(""), NOTHING);
});

Deno.test("readPlan: every checkbox outside code and comments is a step", () => {
  table(part("steps"), [
    ["- [ ] a\n´´´\n- [ ] b\n´´´\n~~~\n- [ ] c\n~~~\n<!--\n- [ ] d\nend:\n-->\n- [ ] e", ["a", "e"]],
    ["Example\n\n    - [ ] a\n\n- [ ] b", ["b"]],
    ["- [ ] a\n\n\t\t- [ ] b\n\n- [ ] c\n\n      code", ["a", "b", "c"]],
    ["- [ ] a\n  ´´´\n  - [ ] b\n  ´´´\n- ´´´\n  [ ] c\n  ´´´", ["a"]],
    ["<details>\n- [ ] a\n\n</details>", ["a"]],
    ["> - [ ] a\n>   b\nc\n\n> ´´´\n> - [ ] d\n> ´´´\n\n1. [ ] e", ["a\nb", "e"]],
    ["[ ] a\n[x] b\n### [ ] Task 3: c", ["a", "b", "c"]],
    ["- [ ]\n- [a](b)\n- [x](y)\n- [ ] a\n  -\n- [ ] b\n-", ["a", "b"]],
    ["- [ ] a\n  [ ] b", ["a", "b"]],
    ["---\n\n- [ ] a\n\n---\n- [ ] b", ["a", "b"]],
    ["---\n\nkey: a\n- [ ] a\n---", ["a"]],
    ["key: a\nkey: b\n- [ ] a\n\n---", ["a"]],
    ["´´´markdown\n´´´sh\n- [ ] a\n´´´\n- [ ] b\n´´´\n- [ ] c\n´´´\n- [ ] d\n´´´", ["c"]],
    ["´´´text\n´´´sh\n´´´\n- [ ] a\n´´´\n- [ ] b", ["a"]],
    ["´´´´md\n´´´sh\n´´´´\n- [ ] a\n´´´´\n- [ ] b\n´´´´", ["a"]],
    ["<!--\na --> b:\n- [ ] a", ["a"]],
  ]);
});

Deno.test("readPlan: without checkboxes, the plainest evidence says what the steps are", () => {
  table(part("steps"), [
    ["Implementation steps:\n1. a\n2. b\nOpen questions:\n1. c", ["a", "b"]],
    ["**Steps**\n- a\n  - b\n- c\n-\n\n**Notes**\n- d", ["a", "c"]],
    ["Steps\n-----\n1. a\n- detail\n2. b\n## Step 1\n## Step 2", ["a", "b"]],
    ["**Steps:**\n\nIn this order:\n- a\n\nAlso:\n- b", ["a"]],
    ["## Step 1: a\nSteps:\n1. x\n## Step 2 — b\n## Step 3", ["a", "b", "Step 3"]],
    ["## Phase 1\n### Task 1.1: a\n### Task 1.2: b\n### Task 1.3: c\n## Phase 2", ["a", "b", "c"]],
    ["**Step 1: a**\ntext\n\n**Step 2: b**", ["a", "b"]],
    ["# Phase 2: Login\n1. a", ["a"]],
    ["## Changes\n### 1. a\n1. x\n### 2. b\n### Also\n## 3. Design\n## 4. Data", ["a", "b"]],
    ["## Steps\n### Server\n1. a\n### Client\n1. b\n- c", ["a", "b"]],
    ["## Steps\n### a\n- x\n#### y\n#### z\n#### w\n### b", ["a", "b"]],
    ["## Steps\n### Server\n- a\n- b", ["a", "b"]],
    ["1. x\n\n## Approach\n1. a\n## Other\n1. y", ["a"]],
    ["## Approach\n### Server\n1. a\n### Client\n1. b", ["a", "b"]],
    ["## Approach\n### Server\n### Client", ["Server", "Client"]],
    ["## Plan\n- a\n- b", ["a", "b"]],
    ["## Plan\n### Server\n- a", []],
    ["I found\n\n1. x\n2. y\n\nSo\n\n1. a\n1. b\n\ntext\n\n3. c", ["a", "b", "c"]],
    ["2. a\n3. b", ["a", "b"]],
    ["# Open questions about login\n## Design\n1. a", ["a"]],
    ["## Open questions\n1. a\n## Risks\n1. b\n## Alternatives\n### Steps\n1. c\n## Verification\nSteps:\n1. d", []],
    ["## Verification\n### Step 1: a\n### Step 2: b", []],
    ["## Step 1: a\n## Step 2: Verify", ["a", "Verify"]],
    ["- a\n- b", []],
    ["**Steps:**\n- a\n\nAlso:\n- b", ["a"]],
  ]);
});

Deno.test("readPlan: the goal is the title, or else what comes nearest", () => {
  table(part("goal"), [
    ["# Add C# ##\n**Goal:** b", "Add C#"],
    ["a\n===\n", "a"],
    ["# Implementation Plan\n**Owner:** me\n**Goal:** b", "b"],
    ["# Tasks\nx\n## Overview\n\n- y\n\nb", "b"],
    ["---\nid: 1\ntitle: 'b'\n---\n- [ ] a", "b"],
    ["x\n# Plan\nname: y", "Plan"],
    ["´´´\nx\n´´´\n\n## Login\n- [ ] a", "Login"],
    ["## Context\nWhy\n- [ ] a", "Why"],
    ["## Tasks\n- [ ] a\n\nlater", "a"],
  ]);
});

Deno.test("readPlan: a command is a test if it checks something and ends", () => {
  const under = (heading, item) => (command) =>
    readPlan(`## ${heading}\n- ${item.replace("%", () => `\`${command}\``)}`).tests[0] === command;
  const [inSentence, alone] = [under("Verification", "Run % now"), under("Tests", "%")];
  const always =
    "npm test¦pnpm run test:unit¦pytest¦pytest -k server¦go test ./...¦cargo test server¦node --test¦npx tsc --noEmit¦make lint¦" +
    "CI=1 timeout 60 yarn test¦cd web && npm run build¦(cd a; make test)¦./scripts/check.sh¦ci/run.sh test¦./gradlew test¦eslint src¦" +
    "test -f done¦diff a.txt b.txt¦grep -q 'a > b' c¦! grep x y¦npm test 2>&1 | grep -q ok¦node check.js¦rake spec¦" +
    "cargo fmt --check¦cargo fmt --all -- --check¦ruff format --check .¦npm run format:check¦dotnet format --verify-no-changes¦" +
    "pnpm --filter server test¦make -C server test¦yarn workspace ui lint¦npm run lint -w server¦python -u -m pytest¦" +
    "npm ci && npm test¦pip install -r dev.txt && pytest¦docker compose run --rm -e A=1 app pytest¦docker compose run --rm tests¦" +
    "sh verify.sh¦node test/reset.test.js¦pytest tests/send.py¦ng test --watch=false";
  const whenListed = "true¦make¦jest¦node a.js¦./ci¦ci.sh¦grep a b¦mytool check¦make all";
  const never =
    "a.test.ts¦src/a.ts¦./a.ts¦parsePlan¦test¦npm¦npm run dev¦npm start¦npm run test:watch¦vitest watch¦jest --watch¦" +
    "npm install vitest¦npm ci¦make deploy test¦go run ./cmd/test¦node server.js¦./deploy.sh¦rm -rf test¦rm test¦git push¦curl localhost¦" +
    "npm test &¦npm test || true¦npm test | grep -v x¦npm test > out¦pytest <file>¦URL=... npm test¦pytest 'a¦cd web¦cd /home/a && npm test¦" +
    "cargo fmt¦npm run format¦pnpm -w deploy¦pnpm --filter server dev¦npx jest -u¦ng test --watch=true¦npm i left-pad && npm test¦" +
    "npm ci && npm i¦docker compose run app¦docker compose run -d app pytest¦docker compose exec app npm start¦" +
    "node scripts/reset-db.js¦node test/send-emails.js¦./seed_data.sh¦npm run drop-tables¦" +
    `npm test && git push¦GET /health¦pytest ${"a".repeat(1000)}`;
  for (const [commands, expected] of [[always, [true, true]], [whenListed, [false, true]], [never, [false, false]]]) {
    for (const command of commands.split("¦")) {
      assert.deepEqual([inSentence(command), alone(command)], expected, command);
    }
  }
});

Deno.test("readPlan: tests come from code under a heading that means tests", () => {
  table(part("tests"), [
    [
      "## Tests\n- npm test\n- make\n- node a.js\n- go test ./...\n- make sure tests pass\n- npm test passes\n- go home\n\nnpm run lint",
      [
        "npm test",
        "make",
        "node a.js",
        "go test ./...",
      ],
    ],
    ["## Tests\n- ´./ci.sh´ passes\n- ´false´ is returned\n- see ´node a.js´", ["./ci.sh"]],
    ["## Acceptance criteria\n- ´tox´ passes\n## Regression tests\n´tsc´\n## Verify the fix\n´pytest´", [
      "tox",
      "tsc",
      "pytest",
    ]],
    ["## Verification\n- ´./ci.sh´ passes\n- ´node a.js´", []],
    ["## Tests\n- Do not run ´npm test´\n  or ´make lint´\n- ´pytest a´ should fail", []],
    ["## Tests\n- a\n  ´´´\n  x\n  ´´´\n  then ´npm test´\n  - ´make lint´", ["npm test", "make lint"]],
    ["## Test plan\n´$ npm test | tail -5´ and ´make lint´:\n\n| a | b |\n|-|-|\n| x | ´pytest´ |\n\n´make lint´", [
      "npm test",
      "make lint",
      "pytest",
    ]],
    ["## Testing\n### Manual\n´npm test´\n### Unit\n´pytest´\n## Verify (manual)\n´tox´\n## Input validation\n´tsc´", [
      "pytest",
    ]],
    ["## Alternatives\n### Tests\n´npm test´\n\nTests: ´tox´\n## Context\n### Tests\n´pytest´", ["pytest"]],
    ["**Tests:** ´npm test´\n\nRun: ´tox´\n\n- a\n\n  Tests: ´tsc´", ["npm test"]],
    [
      "## Tests\n´´´bash\n# all\nnpm install\npytest -k 'a #b' \\\n  -q # quick\nnode check.js &&\n  tox\n´´´\n´´´js\nnpm test\n´´´",
      ["pytest -k 'a #b' -q", "node check.js && tox"],
    ],
    ["## Tests\n´´´console\n$ npm test\ntsc -p .\n´´´\n´´´\nnode a.js\ntox\n´´´\n\n    pytest", [
      "npm test",
      "tox",
      "pytest",
    ]],
    ["## Tests\n´´´sh\ncd a\nexport B=1\ntox\n´´´\n´´´sh\ncd /a\npytest\n´´´", ["cd a && export B=1 && tox"]],
    ["## Tests\n´´´sh\ncd a && tox\ntsc\ncd b && tox\ncd c\ntsc\n´´´", [
      "cd a && tox",
      "cd a && tsc",
      "cd b && tox",
      "cd c && tsc",
    ]],
    ["## Tests\n´´´sh\ntox\ncat <<E\ntsc\nE\n´´´\n´´´sh\necho 'a\ntsc\n'\n´´´", ["tox"]],
    ["## Tests\n´´´sh\ntox", ["tox"]],
  ]);
});

Deno.test("readPlan: the words around a command count only if they are about it", () => {
  table((item) => readPlan(`## Tests\n- ${item}`).tests, [
    ["´node --test´ should fail before the fix and pass after it", ["node --test"]],
    ["´pytest x.py´: invalid input should fail with 400", ["pytest x.py"]],
    ["Run ´npm test´, then check the page manually", ["npm test"]],
    ["Run ´npm test´ instead of ´yarn test´", ["npm test"]],
    ["Do not run ´tox´. Run ´pytest´", ["pytest"]],
    ["´pytest a´ should fail, and ´pytest b´ should pass", ["pytest b"]],
    ["Manually: ´tox´", []],
    ["Run ´tox´ manually", []],
    ["´tox´ (run manually)", []],
    ["´tox´ is slow, so do not run it", []],
  ]);
});

Deno.test("readPlan: every command among the tests is either run or named as passed over", () => {
  const read = (text) => {
    const { tests, passedOver } = readPlan(`## Tests\n${text}`);
    return [tests, passedOver];
  };
  table(read, [
    ["- ´npm run dev´, then ´curl -f localhost´\n- ´hurl a.hurl´\n- ´tox´ should fail", [[], [
      "npm run dev",
      "curl -f localhost",
      "hurl a.hurl",
      "tox",
    ]]],
    ["- ´add(1, 2)´ is ´3´ in ´src/a.ts´, ´a === b´, ´new Map´ and ´GET /a´\n- make sure it works", [[], []]],
    ["- npm test should pass\n- npm start", [[], ["npm test", "npm start"]]],
    ["- Do not run ´tox´ yet\n- ´tox´", [["tox"], []]],
    ["´´´sh\ncd a\nnode a.js\n´´´", [["cd a && node a.js"], []]],
    ["´´´sh\nnode a.js\nnode check.js\nsh verify.sh\n´´´", [["node check.js", "sh verify.sh"], ["node a.js"]]],
    ["´´´sh\nfor a in b; do\n  tox\ndone\n´´´", [[], ["for a in b; do", "tox"]]],
    ["´´´text\nnpm test\nall is well\n´´´", [[], ["npm test"]]],
    ["### Run ´tox´\n### Manual\n´npm start´", [["tox"], []]],
  ]);
});

Deno.test("readPlan: files and risks come from lists, tables and headings", () => {
  table(part("files"), [
    ["## Key files\n- none yet\n- New\n  - a/b.ts: why\n  - calls c.ts\n- a.ts\n- a.ts\n\nsee d.ts", [
      "a/b.ts: why",
      "a.ts",
    ]],
    ["## Files changed\n| Do | File |\n|-|-|\n| add | ´a.ts´, ´b.ts´ |\n### ´c.ts´\n´´´\nd/e.ts # new\nf.ts\ng/\n´´´", [
      "a.ts",
      "b.ts",
      "c.ts",
      "d/e.ts",
    ]],
    ["**Files:** a.ts, b/c.\n## Files to read\n- d.ts", ["a.ts", "b/c"]],
  ]);
  table(part("risks"), [["## Risks and mitigations\ntext\n\n| Risk | Cure |\n|-|-|\n| a \\| b | c |", ["a | b: c"]]]);
  table(part("changing"), [
    ["## Tests whose expectations change\n- None\n- a.py - b.py moved\n\nc.py\n\n| File |\n|-|\n| d.py |", [
      "a.py",
      "d.py",
    ]],
  ]);
});

Deno.test("composeText: any parts read back, also as a checklist", () => {
  const plain = {
    goal: "G",
    steps: ["a\n\nb", "c"],
    files: [],
    tests: ["npm test", "x"],
    risks: ["r"],
    changing: ["a b.py"],
  };
  assert.equal(
    composeText(plain),
    md(
      "# G\n\n## Steps\n1. a\n\n   b\n2. c\n\n## Tests\n- ´npm test´\n´´´sh test\nx\n´´´\n\n## Tests that will change\n- ´a b.py´\n\n## Risks\n- r",
    ),
  );
  assert.deepEqual(readPlan(composeText(plain)), { ...NOTHING, ...plain });
  const pieces = "word¦ ¦    ¦\t¦`¦```¦- ¦1. ¦# ¦ #¦\n¦\n\n¦*¦[ ] ¦> ¦<!--¦|¦---¦\\¦Tests¦:¦npm test¦&#32;".split("¦");
  const item = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((all) => all.join("").trim() || "x");
  const items = fc.array(item, { minLength: 1, maxLength: 3 });
  const goal = item.map((text) => text.replace(/\s+/g, " "));
  const plans = fc.record({ goal, steps: items, files: items, tests: items, risks: items });
  fc.assert(
    fc.property(plans, (parts) => {
      assert.deepEqual(readPlan(composeText(parts)), { ...NOTHING, ...parts });
      assert.deepEqual(readPlan(asChecklist(composeText(parts), [1])), { ...NOTHING, ...parts, ticked: [1] });
    }),
    { seed: 7, numRuns: 200 },
  );
});

Deno.test("withTicks: changes the named checkboxes and no other character", () => {
  const text = (a, b) => `\ufeff---\r\na: b\r\n---\r\n* [X] a\r\n\t- [ ] b\r- [${a}]* b\n- [${b}] c [ ]  \r\n`;
  const names = [["a", 1], ["b", 2], ["b", 3], ["c [ ]", 1], ["gone", 1]].map(([text, occurrence]) => ({
    text,
    occurrence,
  }));
  assert.equal(withTicks(text(" ", "-"), names), text("x", "x"));
  assert.equal(withTicks("1. a", names), "1. a");
});

Deno.test("asChecklist: each step gets a checkbox, and says what it said", () => {
  const rows = [
    ["\ufeff1. a\r\n   - x\r\n2. b", "\ufeff1. [ ] a\r\n   - x\r\n2. [x] b"],
    ["- [x] a\n- [ ] b\n- [-] c", "- [ ] a\n- [x] b\n- [-] c"],
    ["## Step 1: a\n## Step 2: Verify\n´tox´", "## [ ] Step 1: a\n## [x] Step 2: Verify\n´tox´"],
    ["**Step 1: a**\nx\n**Step 2: b**", "[ ] **Step 1: a**\nx\n[x] **Step 2: b**"],
  ];
  table((text) => asChecklist(text, [2]), rows);
  for (const [before, after] of rows) assert.deepEqual(readPlan(md(after)), { ...readPlan(md(before)), ticked: [2] });
});

Deno.test("withoutStep and renumber: a step goes with what is under it, and the rest count on", () => {
  table((text) => withoutStep(text, 2), [
    ["1. a\n2. b\n   - x\n3. c\n\n## Risks\n7. r", "1. a\n2. c\n\n## Risks\n7. r"],
    ["1. a\n\n2. b\n\n3. c", "1. a\n\n2. c"],
    ["1. a\n2. b\n\ntext", "1. a\n\ntext"],
    ["1. a\n\n2. b\n3. c", "1. a\n\n2. c"],
    ["[ ] a\n[ ] b\n[ ] c", "[ ] a\n[ ] c"],
    ["## Step 1: a\n## Step 2: b\nx\n### y\n## Step 3: c", "## Step 1: a\n## Step 2: c"],
    ["## Phase 0\n## Phase 1\nx", "## Phase 0\n"],
    ["5. a", "5. a"],
  ]);
  const nine = "1. a\n".repeat(9);
  table(renumber, [
    ["## Steps\n3. a\n   5. x\n3. b\n- c", "## Steps\n1. a\n   5. x\n2. b\n- c"],
    [
      "## A\n1. [ ] a\n   1. [ ] x\n   5. [ ] y\n## B\n7. [ ] b\n\n   4. [ ] z\n## C\n1. [ ] c",
      "## A\n1. [ ] a\n   1. [ ] x\n   2. [ ] y\n## B\n2. [ ] b\n\n   1. [ ] z\n## C\n1. [ ] c",
    ],
    [`${nine}1. b\n   - x\n`, `${[1, 2, 3, 4, 5, 6, 7, 8, 9].map((n) => `${n}. a\n`).join("")}10. b\n    - x\n`],
    ["## Step 2\n## Step 2b", "## Step 2\n## Step 2b"],
    ["## Steps\n### a\n### 5. b\n### c", "## Steps\n### a\n### 5. b\n### c"],
  ]);
});

Deno.test("describeRevision: names the steps by number and shows the words that changed", () => {
  const revise = (before, after) => describeRevision({ ...NOTHING, ...before }, { ...NOTHING, ...after });
  assert.deepEqual(revise(readPlan(PLAN), readPlan(PLAN)), []);
  assert.deepEqual(
    revise(
      { goal: "Fast imports", steps: ["Read", "Add a cache to the importer", "Warm it"], files: ["a.ts", "b.ts"] },
      {
        goal: "Fast safe imports",
        steps: ["Read", "Add a queue to the importer", "Ship"],
        files: ["b.ts", "a.ts"],
        tests: ["tox"],
      },
    ),
    [
      "~ goal: Fast {+safe+} imports",
      "- step 3: Warm it",
      "~ step 2: Add a [-cache-]{+queue+} to the importer",
      "+ step 3: Ship",
      "+ test: tox",
    ],
  );
  assert.deepEqual(revise({ steps: ["a", "b", "a"] }, { steps: ["b", "c", "a", "a"] }), [
    "+ step 2: c",
    "~ the steps are in another order: 2, new, 1, 3",
  ]);
  assert.deepEqual(revise({ steps: ["a b c d", "a b c e f"] }, { steps: ["a b c e"] }), [
    "- step 1: a b c d",
    "~ step 1: a b c e [-f-]",
  ]);
  assert.deepEqual(revise({ steps: ["a b c"] }, { steps: ["a b c d", "a b c e"] }), [
    "~ step 1: a b c {+d+}",
    "+ step 2: a b c e",
  ]);
  const long = "1 2 3 4 5 6 7 8";
  assert.deepEqual(revise({ goal: `${long} a ${long}` }, { goal: `${long} b ${long}` }), [
    "~ goal: … 4 5 6 7 8 [-a-]{+b+} 1 2 3 4 5 …",
  ]);
  assert.deepEqual(revise({ goal: "a ".repeat(300) }, { goal: "b" }), ["~ goal: b"]);
  const many = (word) => ({ steps: Array.from({ length: 60 }, (_, i) => `step number ${i} ${word}`) });
  assert.equal(revise(many("a"), many("b")).length, 120);
});

Deno.test("renderMarkdown: drops marks and keeps all text", () => {
  const shown = (text) =>
    renderMarkdown(text).map(({ spans }) =>
      spans.map(({ text, style }) => style ? `‹${style} ${text}›` : text).join("")
    );
  table(shown, [
    ["# A ´b´ #\n\nC\n=\n**D:**\n\n", ["‹heading A ›‹code b›", "", "‹heading C›", "‹bold D:›"]],
    ["**a** *b* \\* __init__.py a/*/*.ts **/a/** <b>c</b>", [
      "‹bold a› ‹italic b› * __init__.py a/*/*.ts **/a/** <b>c</b>",
    ]],
    ['[a](b "c") <http://d> ![e](f) [![g](h)](i)', ['‹link a›‹muted  (b "c")› ‹link <http://d>› ![e](f) [![g](h)](i)']],
    ["- a\n\t1. b\n- [x] c\n2. [ ] d\n- [-]* e", [
      "‹muted • ›a",
      "‹muted     1. ›b",
      "‹muted ☑ ›c",
      "‹muted 2. ☐ ›d",
      "‹muted ☐ ›‹muted [-]* ›e",
    ]],
    ["> a\n\n---\n<!-- *b* -->\n[c]: d\na\\_b\n1\\. e\na\\\\b", [
      "‹muted │ ›a",
      "",
      `‹muted ${"─".repeat(20)}›`,
      "‹muted <!-- *b* -->›",
      "[c]: d",
      "a_b",
      "1. e",
      "a\\b",
    ]],
    ["´´´sh x\n # *a*\n´´´\n´´´\nb", ["‹muted sh x›", "   ‹code # *a*›", "  ‹code b›"]],
    ["|a|b|\n|-|-|\n|長い|c|d|", ["‹bold a›‹muted     │ ›‹bold b›", "長い‹muted  │ ›c‹muted  │ ›d"]],
    [`|a|b|\n|-|-|\n|${"c".repeat(80)}|d|`, ["‹bold a›‹muted  │ ›‹bold b›", `${"c".repeat(80)}‹muted  │ ›d`]],
    ["*a* ".repeat(40).trim(), ["*a* ".repeat(40).trim()]],
    [`*a* ${"b".repeat(2000)}`, [`*a* ${"b".repeat(2000)}`]],
  ]);
  assert.deepEqual(renderMarkdown("10. a\n> - b").map(({ indent }) => indent), ["    ", "│   "]);
});

Deno.test("Markdown: deep nesting and long lines are read without a fault", () => {
  for (const text of ["> ".repeat(9000), "1. ".repeat(9000), `- a\n${"b\n".repeat(3000)}`]) {
    assert.equal(readPlan(`${text}a\n\n- [ ] z`).steps.at(-1), "z");
  }
  assert.deepEqual(readPlan(`<!-- ${"a".repeat(900)} -->\n- [ ] ${"b".repeat(900)}`).steps, ["b".repeat(900)]);
});
