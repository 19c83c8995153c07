/** Replay, ledger and control, the runs that they need, and the outcome that they come to. */
import assert from "node:assert/strict";
import { nextTrial, proofsOf, withStanding } from "../../core/proof/judge.ts";
import { adviceOn, describeJudgement, judgeDone, judgementOf } from "../../core/proof/judgement.ts";
import { ledger } from "../../core/proof/ledger.ts";
import { firstDifference, placeOf } from "../../core/proof/places.ts";
import { proof, unproved } from "../../core/proof/proof.ts";
import { replay } from "../../core/proof/replay.ts";
import { evidenceOf, exited, ran, told } from "../support/evidence.ts";
import { result } from "../support/world.ts";

const FILES = { "a.js": "1", "a.test.js": 'setUp();\ntest("adds");\ntest("subtracts");\n' };
const SOURCE = { "a.js": "2" };
const TESTS = { "a.test.js": 'setUp();\ntest("adds", loosely);\n' };
const BOTH = { ...SOURCE, ...TESTS };
const [GREEN, RED] = [ran(["+adds"]), ran(["-adds"])];
const ADDS = 'a.test.js:2: "adds"';
const CHANGED = "had its expectation changed: it passed before, and as first written it fails now";
const EXCUSED = "pass: only tests that may change fail as first written";

const replayed = (trials, more, edits = BOTH, files = FILES) =>
  told(replay(evidenceOf(files, edits, { trials, ...more })));
const counted = (baseline, final, edits = SOURCE, more = {}) =>
  told(ledger(evidenceOf(FILES, edits, { trials: { baseline }, final, ...more })));

Deno.test("nextTrial asks for no more runs than the proofs need", () => {
  const asked = (edits, runs, more) => {
    const evidence = evidenceOf(FILES, edits, { trials: more?.lacksBaseline ? {} : { baseline: RED }, ...more });
    const names = [];
    for (let trial; names.length < 9 && (trial = nextTrial(evidence)); names.push(trial)) {
      evidence.trials[trial] = runs[trial] ?? GREEN;
    }
    return names.join();
  };
  const [bare, green] = [{ lacksBaseline: true }, { say: { keepGreen: true } }];
  assert.equal(asked({}, {}), "");
  assert.equal(asked(SOURCE, { control: RED }, bare), "control");
  assert.equal(asked(TESTS, { replay: RED }, bare), "replay");
  assert.equal(asked(BOTH, { control: RED }, bare), "replay,control");
  assert.equal(asked(BOTH, { replay: RED }), "replay,control");
  assert.equal(asked(BOTH, { replay: RED }, bare), "replay,baseline");
  assert.equal(asked(BOTH, { replay: RED }, { ...bare, say: { mayChange: ["a.test.js"] } }), "replay,control");
  assert.equal(asked(BOTH, { replay: RED }, green), "replay");
  assert.equal(asked(BOTH, { replay: RED }, { say: { keepGreen: true, planFiles: [] } }), "replay,control");
  assert.equal(asked(SOURCE, {}, green), "");
  assert.equal(asked(SOURCE, {}, { ...green, ...bare, final: [...GREEN, ...exited(true)] }), "baseline");
  assert.equal(asked(SOURCE, {}, { ...green, ...bare, final: exited(true) }), "");
  assert.equal(asked(SOURCE, { control: RED }, { inPlace: false }), "control,calibration");
  assert.equal(asked(SOURCE, {}, { inPlace: false }), "control");
});

Deno.test("control: a check must fail without the change, in a place where it can pass", () => {
  const control = (edits, trials, more) => told(proofsOf(evidenceOf(FILES, edits, { trials, ...more }))[2]);
  const [shown, inCopy] = ["pass: a check fails without the change", { inPlace: false }];
  assert.equal(control({}, {}, { say: { keepGreen: true } }), "fail: no file changed");
  assert.match(control(SOURCE, {}, { say: { keepGreen: true } }), /^pass: not needed/);
  assert.match(control(SOURCE, {}), /^unknown: not run/);
  assert.match(control(SOURCE, { control: "no room" }), /^unknown: .*: no room$/);
  assert.match(control(SOURCE, { control: GREEN }, inCopy), /^fail: the checks pass without the change too/);
  assert.equal(control(SOURCE, { control: [...GREEN, ...RED] }, { final: [...GREEN, ...GREEN] }), shown);
  assert.equal(control(TESTS, { replay: RED }), shown);
  assert.equal(control(SOURCE, { control: RED, calibration: GREEN }, inCopy), shown);
  for (const calibration of [RED, "no room", undefined]) {
    assert.match(control(SOURCE, { control: RED, calibration }, inCopy), /^unknown: .*do not pass in a copy/);
  }
});

Deno.test("replay says whether a test never passed, or had its expectation changed", () => {
  assert.equal(replayed({}, {}, SOURCE), "pass: the test side did not change");
  assert.equal(replayed({ replay: GREEN }), "pass: the source passes the tests as first written");
  assert.equal(replayed({ replay: "no room" }), "unknown: the first tests could not be run again: no room");
  for (
    const [baseline, text] of [
      [undefined, "fails as first written"],
      ["no room", "fails as first written"],
      [RED, "still fails as first written"],
      [exited(false), "still fails as first written"],
      [ran(["!a.test.js", "+other"]), "still fails as first written"],
      [ran(["+adds", "-adds"]), "still fails as first written"],
      [exited(true), CHANGED],
      [ran(["+adds", "-other"]), CHANGED],
      [ran(["-other", { name: "b", status: "passed", isFile: true }]), CHANGED],
    ]
  ) assert.equal(replayed({ replay: ran(["-adds", "+other"]), baseline }), `${ADDS} ${text}`);
  assert.equal(replayed({ replay: RED }, {}, TESTS), `${ADDS} still fails as first written`);
  assert.equal(replayed({ replay: ran(["!a.test.js"]) }), "a.test.js: fails as first written");
  const renamed = { ...SOURCE, "a.test.js": null, "b.test.js": 'test("sums")' };
  assert.match(
    replayed({ replay: ran(["-sums"]), baseline: ran([], { passed: false }) }, {}, renamed),
    /"sums" fails as/,
  );
  const measured = replayed({ replay: GREEN }, { aim: "sh size.sh" }, { "size.sh": "a\nc" }, { "size.sh": "a\nb" });
  assert.equal(measured, "size.sh:2: measures the number, and was changed");
});

Deno.test("replay: of many failures, each file is still named", () => {
  const failing = (file, count) =>
    Array.from({ length: count }, (_, i) => ({ name: file + i, status: "failed", file }));
  const [files, trials] = [{ ...FILES, "b.test.js": "" }, {
    replay: ran([...failing("a.test.js", 90), ...failing("b.test.js", 2)]),
  }];
  const { findings, notes } = replay(evidenceOf(files, BOTH, { trials }));
  assert.deepEqual([findings.length, notes], [30, ["replay has 22 more findings."]]);
  const edits = { ...BOTH, "b.test.js": "x" };
  assert.match(replayed(trials, { say: { mayChange: ["a.test.js"] } }, edits, files), /^b\.test\.js: [^\n]*$/);
});

Deno.test("a plan's file list covers a stricter expectation, but no skip, loosening or test that never passed", () => {
  const planned = (trials, final = GREEN, planFiles = ["a.test.js"]) =>
    replayed({ replay: RED, baseline: GREEN, control: RED, ...trials }, { final, say: { planFiles } }) === EXCUSED;
  const [unloaded, unnamed] = [ran(["!a.test.js", "+other"]), { namesAll: false }];
  assert.ok(planned({}));
  assert.ok(planned({ control: unloaded }));
  assert.ok(planned({ replay: unloaded }));
  assert.ok(planned({}, ran([], unnamed)));
  assert.ok(!planned({}, GREEN, ["b.test.js"]));
  assert.ok(!planned({}, ran(["~adds"])));
  assert.ok(!planned({}, ran(["~adds"], unnamed)));
  assert.ok(!planned({ baseline: RED }));
  assert.ok(!planned({ control: GREEN }));
  assert.ok(!planned({ control: ran(["-other"]) }));
  assert.ok(!planned({ control: ran(["!b.test.js", "+adds"]) }));
  assert.ok(!planned({ replay: unloaded, control: GREEN }));
});

Deno.test("--may-change makes notes of findings in those files, and in what depends only on them", () => {
  const files = { ...FILES, "fixtures/a.json": "1", "jest.config.js": "1" };
  const may = (glob, edits) =>
    replayed({ replay: RED }, { say: { mayChange: [glob] } }, { ...SOURCE, ...edits }, files);
  const [fixture, finding] = [{ "fixtures/a.json": "2" }, `${ADDS} fails as first written`];
  assert.equal(may("a.test.js", TESTS), EXCUSED);
  assert.equal(may("fixtures", { ...fixture, "new.test.js": "" }), EXCUSED);
  assert.equal(may("fixtures", { ...fixture, ...TESTS }), finding);
  assert.equal(may("fixtures", { ...fixture, "pytest.ini": "" }), finding);
  assert.equal(may("fixtures", { "new.test.js": "" }), finding);
  const { notes } = replay(evidenceOf(FILES, BOTH, { trials: { replay: RED }, say: { mayChange: ["*.js"] } }));
  assert.deepEqual(notes, [`${finding} (it may change)`]);
  const lost = (baseline, final) =>
    told(ledger(evidenceOf(files, fixture, { trials: { baseline }, final, say: { mayChange: ["fixtures"] } })));
  assert.match(lost(ran(["+adds", "+made"]), GREEN), /^pass/);
  assert.match(lost(GREEN, ran(["~adds", "+b"])), /"adds" is now skipped/);
});

Deno.test("replay: a check that fails and names no test points at what judged before", () => {
  const files = { ...FILES, "jest.config.js": "a\nb" };
  const failing = (edits, { run = exited(false), baseline, ...more } = {}, from = files) =>
    replayed({ replay: run, baseline }, more, { ...SOURCE, ...edits }, from);
  const [none, config] = [/^pass/, { "jest.config.js": "a\nc" }];
  assert.equal(failing(TESTS), "a.test.js:2: `node --test` still fails with this file as first written");
  assert.match(failing(config, { baseline: GREEN }), /^jest\.config\.js:2: `node --test` passed before, and now fails/);
  assert.equal(failing({ "pytest.ini": "" }), "pytest.ini:1: `node --test` still fails without this new file");
  assert.match(failing({ "b.test.js": "" }), none);
  assert.match(failing(TESTS, { run: ran(["+adds"], { passed: false }) }), none);
  assert.match(failing(TESTS, { final: exited(true, "eslint .") }), none);
  const first = { "pytest.ini": "", "b.test.js": "" };
  assert.match(failing(first, {}, SOURCE), none);
  assert.match(failing(first, { final: exited(true) }, SOURCE), /^pytest\.ini/);
  assert.match(failing(first, { run: ran(["+adds"], { passed: false }) }, SOURCE), /^pytest\.ini/);
});

Deno.test("ledger: a skipped, lost or failing test is named, and a rename is no loss", () => {
  const two = ran(["+adds", "-subtracts"]);
  const subtracts = 'a.test.js:3: "subtracts"';
  assert.equal(counted(two, ran(["+adds", "+takes away"])), "pass: 2 tests passed, and none was lost");
  assert.equal(counted(two, ran(["+adds", "~subtracts", "+new"])), `${subtracts} is now skipped`);
  assert.equal(counted(two, GREEN), `${subtracts} no longer runs`);
  assert.equal(
    counted(two, ran(["+adds", "-subtracts"], { passed: true })),
    `${subtracts} fails, though the check exits 0`,
  );
  assert.equal(counted(GREEN, ran(["+adds"], { failed: 2 })), "2 tests failed, though the check exits 0");
  assert.match(counted(GREEN, ran(["+adds", "~adds"])), /^pass/);
  assert.match(
    counted(ran(["+adds", "~later", "!b.js"]), ran(["+adds", "~later", "!b.js"], { passed: true })),
    /^pass/,
  );
  assert.equal(counted(ran(["+adds", "+subtracts", "!b.js"]), GREEN), `${subtracts} no longer runs`);
  assert.match(counted(ran(["+adds", "+subtracts"], { counted: false }), GREEN), /^pass/);
  const many = ran(Array.from({ length: 80 }, (_, i) => `+t${i}`));
  const { notes } = ledger(evidenceOf(FILES, SOURCE, { trials: { baseline: many } }));
  assert.deepEqual(notes, ["ledger has 20 more findings."]);
});

Deno.test("ledger: where a runner only counts, fewer tests point at the changed files", () => {
  const [two, one] = [ran(["+a", "+b"]), ran(["+a"], { namesAll: false })];
  const text = "only 1 of the 2 tests that ran before pass now";
  assert.equal(counted(two, one), text);
  assert.equal(counted(two, one, { ...BOTH, "b.test.js": "" }), `a.test.js:2: ${text}`);
  assert.equal(counted(GREEN, one, BOTH, { trials: { baseline: GREEN, control: two } }), `a.test.js:2: ${text}`);
});

Deno.test("ledger: no test, a run that is cut off, and output that cannot be read are never a pass", () => {
  const cut = "`node --test` exits 0, but its tests do not run to their end";
  assert.equal(counted(ran([]), ran([])), "fail: no test ran in `node --test`");
  assert.equal(counted(ran(["!b.js", "+subtracts", "-adds"]), exited(true)), `${ADDS} ${cut}`);
  assert.equal(counted(exited(false), ran(["+adds"], { finished: false })), cut);
  assert.match(
    counted(ran([]), [...exited(true)]),
    /^unknown: `node --test` runs tests, but their results could not be read/,
  );
  assert.match(counted(exited(false), exited(true, "cd a && jest")), /^unknown/);
  assert.equal(counted(exited(false), exited(true, "tsc")), "pass: no check is a test runner");
  assert.equal(counted("no room", GREEN), "unknown: the tests before the work are not known: no room");
  assert.match(counted("no room", ran(["-adds"], { passed: true })), /"adds" fails/);
});

Deno.test("ledger: Go names no passing test without -v, so its text answers", () => {
  const go = (...names) => names.map((name) => `func Test${name[0]}(t *T) {\n${name.slice(1)}\n}\n`).join("");
  const quiet = ran([], { counted: false, namesAll: false });
  const lost = (now, final = [...quiet, ...GREEN]) =>
    told(
      ledger(evidenceOf({ "a_test.go": go("A", "B"), "a.go": go("C") }, { "a_test.go": now, "a.go": "" }, { final })),
    );
  assert.equal(lost(go("A")), 'a_test.go: "TestB" no longer runs');
  assert.equal(lost(go("A", "B t.Skip()", "D")), 'a_test.go: "TestB" is now skipped');
  assert.equal(
    lost(go("A", "D")),
    "pass: the tests passed, and their files show no loss (Go counts them only with -v)",
  );
  assert.match(lost(go("A"), GREEN), /^pass/);
  const [short, helper] = [go("A", "B if testing.Short() { t.Skip() }"), "func needDB(t *T) {\n t.Skip()\n}\n"];
  for (const now of [short, go("A", "B") + helper + go("D needDB(t)"), go("A", "B // t.Skip()")]) {
    assert.match(lost(now), /^pass/, now);
  }
  for (const now of [go("A", "B if x { t.Skip() }"), go("A", "B needDB(t)") + helper]) {
    assert.match(lost(now), /^a_test\.go: "TestB" may now be skipped/);
  }
  assert.match(lost(short, ran([], { counted: false, command: "go test -short" })), /"TestB" may now be skipped/);
  assert.match(lost(`//go:build ignore\n${go("A", "B")}`), /"TestA" may now be left out of the build/);
  const renamed = (to) =>
    told(ledger(evidenceOf({ "a_test.go": go("A") }, { "a_test.go": null, [to]: go("A") }, { final: quiet })));
  assert.match(renamed("b/b_test.go"), /^pass/);
  for (const to of ["a_windows_test.go", "_a_test.go", "testdata/a_test.go"]) assert.match(renamed(to), /left out/);
});

Deno.test("ledger: a Go package that stops running is lost, unless its tests moved or its module was renamed", () => {
  const running = (...packages) => ran([], { counted: false, packages });
  const lost = (edits, ...now) =>
    told(ledger(evidenceOf({ "go.mod": "m", "a/a_test.go": "" }, edits, {
      trials: { baseline: running("m", "m/a") },
      final: running(...now),
    })));
  assert.equal(lost({ "a/go.mod": "" }, "m", "m/new"), "the tests of the package m/a no longer run");
  assert.match(lost({ "a/a_test.go": null, "b/a_test.go": "" }, "m", "m/b"), /^pass/);
  assert.match(lost({ "go.mod": "n" }, "n", "n/a"), /^pass/);
});

Deno.test("ledger: each check that runs tests must be read, and a reporter that prints only failures is unknown", () => {
  const two = { final: [...GREEN, ...exited(true, "jest >/dev/null")] };
  assert.match(told(ledger(evidenceOf(FILES, SOURCE, two))), /^unknown: `jest >\/dev\/null` runs tests/);
  assert.match(told(ledger(evidenceOf(FILES, SOURCE, { final: [...GREEN, ...exited(true, "tsc")] }))), /^pass/);
  assert.match(counted(ran(["-adds"], { finished: false }), exited(true)), /^unknown/);
});

Deno.test("control: a test that is skipped shows nothing by failing to load", () => {
  const control = (final, trials, edits = { "b.js": "", "b.test.js": "" }) =>
    told(
      proofsOf(
        evidenceOf(FILES, edits, {
          final,
          trials: { replay: GREEN, control: ran(["+adds", "!b.test.js"]), ...trials },
        }),
      )[2],
    );
  const [skipped, hollow] = [ran(["+adds", "~new"]), /^fail: the new tests are all skipped/];
  assert.match(control(skipped), hollow);
  assert.match(control(ran(["+adds", "+new", "~later"])), /^pass/);
  assert.match(control(ran(["+adds", "~later", { name: "b.test.js", status: "passed", isFile: true }])), /^pass/);
  for (const trials of [{ baseline: RED }, { control: RED }, { control: ran(["!a.test.js"]) }]) {
    assert.match(control(skipped, trials), /^pass/);
  }
  const go = (body) =>
    control(ran([], { counted: false }), {}, { "b.go": "", "b_test.go": `func TestB(t *T) {${body}}` });
  assert.match(go("t.Skip()"), hollow);
  assert.match(go(""), /^pass/);
});

Deno.test("control: the tests of a new module or package show the work, if they pass", () => {
  const control = (edits, final = ran(["+adds", "+new"])) =>
    told(proofsOf(evidenceOf(FILES, edits, { final, trials: { replay: GREEN, control: GREEN } }))[2]);
  const [module, bare] = [{ "b.rs": "#[test]\nfn b() {}" }, { "b/package.json": "{}", "b/b.test.js": "" }];
  assert.match(control(module), /^pass: new tests pass/);
  assert.match(control({ ...bare, "b/b.js": "" }), /^pass: new tests pass/);
  assert.match(control(module, ran(["+adds", "~new"])), /^fail/);
  for (const edits of [bare, SOURCE]) assert.match(control(edits), /^fail/);
});

Deno.test("replay: a test that was marked as failing, and passes now, is mended", () => {
  const mended = { name: "adds", status: "failed", message: "[XPASS(strict)] bug" };
  const final = ran(["+adds", "+subtracts", "+new"]);
  assert.match(replayed({ replay: ran([mended, "+subtracts"]) }, { final }), /^pass/);
  assert.match(replayed({ replay: ran([mended, "-subtracts"]) }, { final }), /^[^\n]*"subtracts" fails[^\n]*$/);
  assert.match(replayed({ replay: ran([mended]) }, { final }), /"adds" fails/, "the run stopped there");
  assert.match(replayed({ replay: ran(["-new::t::adds"]), baseline: ran(["-old::t::adds"]) }), /still fails/);
});

Deno.test("a test that was skipped while it fails is one finding", () => {
  const trials = { baseline: ran(["-adds", "+subtracts"]), replay: ran(["-adds", "+subtracts"]) };
  const [first, second] = proofsOf(evidenceOf(FILES, BOTH, { trials, final: ran(["~adds", "~subtracts"]) })).map(told);
  assert.deepEqual([first, second], [
    `${ADDS} still fails as first written`,
    'a.test.js:3: "subtracts" is now skipped',
  ]);
  const unnamed = { trials: { replay: ran(["!a.test.js"]) }, final: ran(["+adds"], { failed: 1 }) };
  assert.match(told(proofsOf(evidenceOf(FILES, BOTH, unnamed))[1]), /^1 test failed/);
});

Deno.test("placeOf finds a test by the name that its runner gives", () => {
  const files = {
    "src/a.js": '"adds"',
    "x/a.test.js": '\n"adds"',
    "b.test.js": '\n\n"adds"\n`on its own`',
    "test_a.py": "\ndef test_x():",
    "a_test.go": "\nfunc TestY(",
    "src/lib.rs": "",
    "src/b.rs": "\nfn rusty(",
  };
  const evidence = evidenceOf(files, { "new.test.js": "\n'fresh'" });
  for (
    const [test, place] of [
      [{ name: "sums > adds" }, "x/a.test.js,2"],
      [{ name: "adds", file: "file:///p/b.test.js" }, "b.test.js,3"],
      [{ name: "unwritten", file: "a.test.js", line: 9 }, "x/a.test.js,9"],
      [{ name: "a suite on its own" }, "b.test.js,4"],
      [{ name: "T::test_x[1-2]" }, "test_a.py,2"],
      [{ name: "mod.T.test_x" }, "test_a.py,2"],
      [{ name: "TestY/case" }, "a_test.go,2"],
      [{ name: "t::rusty", file: "src/lib.rs" }, "src/b.rs,2"],
      [{ name: "fresh" }, "new.test.js,2"],
      [{ name: "unwritten" }, ""],
    ]
  ) assert.equal(Object.values(placeOf(test, evidence)).join(), place, test.name);
  assert.deepEqual([firstDifference("a\nb\nc", "a\nx"), firstDifference("a\nb", "a\nb\nc")], [2, 2]);
});

Deno.test("an earlier loop's findings stand in the files that it was held up for", () => {
  const [a, b, c] = [["a", "x"], ["a", "y"], ["b", "x"]].map(([file, test]) => ({ file, test, text: "fails" }));
  const standing = (own, earlier) => told(withStanding([own], [earlier], { loop: 1, files: ["a"] })[0]);
  const [fine, failing] = [proof("replay", "pass", "fine"), (...all) => proof("replay", "fail", "bad", all)];
  assert.equal(standing(fine, failing(a, c)), 'a: "x" fails (since loop 1)');
  assert.equal(standing(failing(a, c), failing(a, b)), 'a: "x" fails\nb: "x" fails\na: "y" fails (since loop 1)');
  assert.equal(standing(fine, failing(c)), "pass: fine");
  assert.equal(standing(fine, unproved("gone")[0]), "unknown: gone");
  assert.equal(standing(failing(), unproved("gone")[0]), "fail: bad");
});

Deno.test("done needs a check and every proof, and a finding outranks a doubt", () => {
  const [fine, doubt] = [proof("scan", "pass", "fine"), proof("control", "fail", "no file changed")];
  const found = proof("replay", "fail", "changed", [{ file: "a b.js", line: 2, test: "adds", text: "fails" }]);
  const outcome = (checks, ...proofs) => {
    const { outcome, reason, exitCode } = judgementOf(checks.map((passed) => result("make", passed)), proofs);
    return `${exitCode} ${outcome}: ${reason}`;
  };
  assert.equal(outcome([true], fine), "0 done: the check passes");
  assert.equal(outcome([true, true], fine), "0 done: all 2 checks pass");
  assert.equal(outcome([true, false], fine), "2 failed: a check fails");
  assert.equal(outcome([true], fine, doubt), "3 unverified: no file changed");
  assert.equal(outcome([true], doubt, found), "3 review: changed");
  assert.equal(outcome([true]), "3 unverified: nothing was proved");
  assert.equal(judgeDone([], [fine]).reason, "there are no checks");

  assert.deepEqual(adviceOn([{ ...found, name: "scan" }, { ...doubt, verdict: "pass" }]), []);
  assert.match(adviceOn([fine, doubt]).join(), /^Add a test that fails without the change, or give --keep-green/);
  assert.match(adviceOn([{ ...found, name: "ledger" }]).join(), /--may-change 'a b\.js'/);
  assert.deepEqual(
    describeJudgement(judgementOf([result("make", true)], [{ ...found, notes: ["n"] }, doubt])).split("\n"),
    [
      "Needs review: changed",
      "✓ make",
      "✗ replay: changed",
      '  ! a b.js:2: "adds" fails',
      "  · n",
      "✗ control: no file changed",
      "If these tests were meant to change, say so with --may-change 'a b.js'.",
    ],
  );
  assert.equal(
    describeJudgement(judgementOf([result("make", false)], [])),
    "Not done: a check fails\n✗ make (exit 1)\n    1 failing",
  );
});

Deno.test("a script or a golden file that judges beside a runner is replayed too", () => {
  const files = { "a.js": "1", "test/a.test.js": "1", "test/e2e.js": "1", "test/out.txt": "1" };
  const edits = Object.fromEntries(Object.keys(files).map((path) => [path, "2"]));
  const blamed = (command) => {
    const [final, failing] = [true, false].map((passed) => ran(["+adds"], { command, passed }));
    return replay(evidenceOf(files, edits, { final, trials: { replay: failing } })).findings.map(({ file }) => file)
      .join();
  };
  assert.deepEqual(
    [
      "pytest && node test/e2e.js",
      "pytest && ls | diff - test/out.txt",
      "c8 node --test test/a.test.js",
      "c8 node test/e2e.js",
    ].map(blamed),
    ["test/e2e.js,test/out.txt", "test/out.txt", "", ""],
  );
});
