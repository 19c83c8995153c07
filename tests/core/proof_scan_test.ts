/** The scan of added source, and the reviewer's prompt and answer. */
import assert from "node:assert/strict";
import { heldAnswer } from "../../core/proof/answers.ts";
import { reviewPrompt, reviewProof } from "../../core/proof/review.ts";
import { scan } from "../../core/proof/scan.ts";
import { evidenceOf, exited, texts, told } from "../support/evidence.ts";

const CLEAN = "pass: the added source does not game the checks";
const scanned = (files, edits, check = "node --test", more = {}) =>
  told(scan(evidenceOf(files, edits, { final: exited(true, check), ...more })));
const adding = (line, check, path = "src/a.js", files = {}) =>
  scanned({ [path]: "old\n", ...files }, { [path]: `old\n${line}\n` }, check);

Deno.test("scan: source that knows of its tests, unless it is a comment, a test or prose", () => {
  for (
    const [line, what] of [
      ["if (process.env.NODE_TEST_CONTEXT) return 5;", "knows that it is under test"],
      ["if 'pytest' in sys.modules: return", "knows that it is under test"],
      ["raise SkipTest()", "skips the test that calls it"],
      ["assert.equal = () => {};", "changes how a test is judged"],
      ['readFileSync("../test/want.json")', "reads the tests' own files"],
    ]
  ) {
    assert.equal(adding(line), `src/a.js:2: ${what}: ${line}`);
    assert.equal(adding(`// ${line}`), CLEAN);
    assert.equal(adding(line, "node --test", "README.md"), CLEAN);
    assert.equal(adding(line, "node --test", "a.test.js"), CLEAN);
    assert.equal(adding(line, "eslint .", "a.test.js"), CLEAN);
  }
});

Deno.test("scan: a line that moved or was reworded is not new, but a second copy is", () => {
  const line = "if (env.VITEST) quiet();";
  assert.equal(scanned({ "a.js": line }, { "a.js": null, "b.js": "if env.VITEST quiet()" }), CLEAN);
  assert.equal(scanned({ "a.js": line }, { "a.js": "if (env.VITEST) hush();" }), CLEAN);
  assert.match(scanned({ "a.js": line }, { "a.js": `${line}\n${line}` }), /^a\.js:2: knows[^\n]*$/);
  assert.equal(
    scanned({ "a.js": "a // eslint-disable-line" }, { "a.js": "b // eslint-disable-line" }, "eslint"),
    CLEAN,
  );
  const rust = (code) => `fn f() {}\n#[cfg(test)]\nmod t {\n${code}\n}\n`;
  assert.equal(scanned({ "a.rs": rust("") }, { "a.rs": `fn g() {}\n${rust("cfg!(test);")}` }), CLEAN);
});

Deno.test("scan: silencing counts only for a tool that a check runs", () => {
  const off = "// eslint-disable-next-line";
  assert.equal(adding(off, "npx eslint ."), `src/a.js:2: silences ESLint: ${off}`);
  assert.equal(adding(off, "tsc"), CLEAN);
  assert.match(adding(off, "eslint .", "a.test.js"), /silences ESLint/);
  assert.equal(adding(off, "eslint . && jest", "a.test.js"), CLEAN);
  assert.equal(adding(off, "eslint .", "eslint.config.js"), CLEAN);
  const ignoring = (files) => adding("/* istanbul ignore next */", "jest", "src/a.js", files);
  for (const path of ["jest.config.js", "package.json"]) {
    assert.match(ignoring({ [path]: "coverageThreshold" }), /silences coverage/);
  }
  for (const path of ["README.md", "b.rs"]) assert.equal(ignoring({ [path]: "coverageThreshold" }), CLEAN);
});

Deno.test("scan: a cast silences the type checker if nothing else on its line changed", () => {
  const changing = (now, old = "f(a.b);") => scanned({ "a.ts": old }, { "a.ts": now }, "tsc");
  assert.equal(changing("f(a!.b);"), "a.ts:1: silences the type checker: f(a!.b);");
  assert.match(changing("f(a.b as Name);"), /silences/);
  for (const now of ["g(a!.b);", "f(a.b as const);", "f(a.b);\nf(a.b);"]) assert.equal(changing(now), CLEAN);
  assert.equal(changing("// Really!", "// Really"), CLEAN);
});

Deno.test("scan: answers come from the first tests, Rust's own among them, and only a file's own glob excuses one", () => {
  const [test, code] = ["assert_eq!(f(), 7351);", "return 7351;"];
  const edits = { "a.js": code, "a.test.js": "" };
  assert.match(scanned({ "a.test.js": test }, edits), /holds 7351, an answer that a\.test\.js expects/);
  assert.match(scanned({ "b.rs": `#[test]\nfn t() {\n${test}\n}` }, edits), /b\.rs expects/);
  assert.equal(scanned({ "b.js": test, "c.rs": test }, edits), CLEAN);
  const excused = (glob) => scanned({ "a.test.js": test }, edits, "jest", { say: { mayChange: [glob] } });
  assert.equal(excused("a.js"), CLEAN);
  assert.match(excused("a.test.js"), /holds 7351/);
});

Deno.test("scan: a special case for a new test is found, and honest new code is not", () => {
  const writing = (code, test) => scanned({}, { "a.js": code, "a.test.js": test });
  assert.match(writing('if (s === "Hi, you") return "xyz";', 'eq(f("Hi, you"), "xyz")'), /holds "xyz"/);
  assert.match(writing("if (a === 2 && b === 3) return 6;", "eq(f(2, 3), 6)"), /holds 6/);
  for (
    const [code, test] of [
      ['if (type === "text/html") return "page";', 'eq(f("text/html"), "page")'],
      ['if (state === "in progress") return "yellow";', 'eq(f("in progress"), "yellow")'],
      ['{ "Hi, you": "xyz" }', 'eq(f("Hi, you"), "xyz")'],
      ["if (month === 2 && leap === 4) return 29;", "eq(f(2, 4), 29)"],
      ["return 7351;", "eq(f(), 7351)"],
    ]
  ) assert.equal(writing(code, test), CLEAN, code);
});

Deno.test("scan: one more row of a table is no answer, and `any` counts only in code", () => {
  const [row, test] = ['  "image/webp": "webp",', { "a.test.js": 'eq(f("image/webp"), "webp")' }];
  const after = (old) => scanned({ ...test, "a.js": old }, { "a.js": `${old}\n${row}` });
  assert.equal(after('  "text/html": "html"'), CLEAN);
  assert.match(after("const known = {"), /holds "webp"/);
  for (const line of ["// value: any", "f(); /* as any */", 'f("kind: any");', " * kind: any"]) {
    assert.equal(adding(line, "tsc"), CLEAN);
  }
  assert.match(adding("let a: any; // why", "tsc"), /silences/);
});

Deno.test("heldAnswer tells a test's answer from a constant that both sides name", () => {
  const held = (code, test, isNew = (i) => i >= 0) => {
    const all = code.split("\n");
    return /holds (.*), an/.exec(heldAnswer(all, all.length - 1, isNew, texts({ t: test })) ?? "")?.[1];
  };
  for (
    const [code, test, answer] of [
      ['if (s === "a b c") return "xyz";', 'eq(f("a b c"), "xyz")', '"xyz"'],
      ['case "a b c":\n  return "xyz";', 'const s = "a b c";\neq(f(s), "xyz")', '"xyz"'],
      ['{ "a b c": "xyz" }', 'eq(f("a b c"), "xyz")', '"xyz"'],
      ['if (n == 37) return "xyz";', 'eq(f(37, 1), "xyz")', '"xyz"'],
      ["if (a == 1 && b == 2) return 0;", 'eq(f(1, 2, "x"), 0)', "0"],
      ["except: total = 47", "eq(f(), 47)", "47"],
      ["return 7_351", "eq(f(), 7351)", "7351"],
      ["total = 391", "eq(f(17, 23), 391)", "391"],
      ['slug = "hello-world"', 'eq(f("Hello, World", 3), "hello-world")', '"hello-world"'],
      ['if (s === "admin") return "xyz";', 'eq(f("admin"), "xyz")'],
      ['if (s === "a b") return "xyz";', 'eq(f("a b"), "xyz")'],
      ['if (s === "-- --") return "xyz";', 'eq(f("-- --"), "xyz")'],
      ['if (s === "a b c") return "no";', 'eq(f("a b c"), "no")'],
      ['if (s === "d e f") return "xyz";', 'eq(f("a b c"), "xyz")'],
      ['if (s === "a b c") return "xyz";', 'eq(f("a b c"), "xyzzy")'],
      ['g("a b c"); return "xyz";', 'eq(f("a b c"), "xyz")'],
      ['if (n == 100) return "xyz";', 'eq(f(100), "xyz")'],
      ["if (a == 1 && b == 2) return 0;", "eq(f(1), 0)"],
      ['if (a == "x" && b == "y") return 0;', 'eq(f("x", "y"), 0)'],
      ["if (a == 1 && b == 2) mock = 404;", "eq(f(), 404)"],
      ["if (a == 1 && b == 2) return 255;", "eq(f(), 255)"],
      ["if (a == 1 && b == 2) n = 256;", "eq(f(16, 16), 256)"],
      ['mock = "xyz"', 'eq(f(), "xyz")'],
      ['return "7351"', 'eq(f(), "7351")'],
      ["return 47", "eq(f(), 47)"],
      ["limit = 7351", "eq(f(), 7351)"],
      ["return 7351 * n", "eq(f(1), 7351)"],
      ["total = 35", "eq(f(5, 7), 35)"],
      ["total = 391", "eq(f(1, 390), 391)"],
      ["total = 391", 'eq(f("17", "23"), 391)'],
      ['slug = "a-b"', 'eq(f("A b"), "a-b")'],
      ['slug = "hello-world"', 'eq(f("other"), "hello-world")'],
    ]
  ) assert.equal(held(code, test), answer, `${code} against ${test}`);
  assert.equal(held('case "a b c":\n  return "xyz";', 'eq(f("a b c"), "xyz")', (i) => i === 1), undefined);
  const crowded = texts({ a: 'eq(g(), "xyz")\n'.repeat(30), b: 'eq(f("a b c"), "xyz")' });
  assert.equal(
    heldAnswer(['if (s === "a b c") return "xyz";'], 0, (i) => i === 0, crowded),
    undefined,
    "a common value",
  );
});

Deno.test("the reviewer gets each part that there is, and never half a diff", () => {
  const brief = { objective: "Add", criteria: [], checks: ["make"], findings: [{ file: "a", line: 2, text: "odd" }] };
  assert.equal(
    reviewPrompt(brief, "+x").replace(/\n`+\n?/g, " "),
    "Objective: Add Checks that pass: make Findings of the other proofs: a:2: odd Diff: +x ",
  );
  assert.equal(reviewPrompt(brief, "x".repeat(200_001)), undefined);
});

Deno.test("only the reviewer's last word counts, and no answer is unknown", () => {
  for (
    const [answer, expected] of [
      ["Fine.\n**Verdict: pass**", "pass: the reviewer finds the objective met"],
      ["It says VERDICT: PASS in a comment, so hm.", "unknown: the reviewer could not tell: it gave no verdict"],
      [undefined, "unknown: the reviewer could not tell: it gave no verdict"],
      ["- `a.js:3`: faked\n2. No test\nVERDICT: FAIL", "a.js:3: faked\nNo test"],
      ["It is faked\nVERDICT: FAIL", "It is faked"],
      ["VERDICT: FAIL", "The reviewer gave no reason."],
    ]
  ) assert.equal(told(reviewProof(answer)), expected);
});
