/** What commands do. The cases are model-written, from the programs' manuals and from bash's rules. */
import fc from "fast-check";
import assert from "node:assert/strict";
import { TABLES } from "../../core/bash/programs/mod.ts";
import { classifyCommand } from "../../mod.ts";
import { CASES } from "../fixtures/commands.ts";

const PLACE = { cwd: "/project", home: "/home/user", tempDir: "/tmp" };
const effectOf = (command, place = PLACE) => classifyCommand(command, place).effect;
const ORDER = ["read", "scratch", "run", "write", "destroy", "unparsed"];

for (const [effect, commands] of Object.entries(CASES)) {
  Deno.test(`classifyCommand: ${effect}`, () => {
    assert.deepEqual(
      commands.map((command) => [command, effectOf(command)]).filter(([, found]) => found !== effect),
      [],
    );
  });
}

Deno.test("classifyCommand: no program is in two rows, and every row can be read", () => {
  const names = TABLES.flatMap((table) => Object.keys(table)).flatMap((key) => key.split(" "));
  assert.deepEqual(names.filter((name, i) => names.indexOf(name) !== i), []);
  const visit = (words, table) =>
    Object.entries(table ?? {}).forEach(([key, row]) => {
      const command = [...words, `'${key.split(" ")[0]}'`];
      assert.notEqual(effectOf(`${command.join(" ")} x y`), "unparsed", command.join(" "));
      visit(command, row.sub);
    });
  for (const table of TABLES) visit([], table);
});

Deno.test("classifyCommand: wrapping a command never lowers its effect", () => {
  const quote = (text) => `'${text.replaceAll("'", `'\\''`)}'`;
  const wrappers = [
    (c) => `ls | {\n${c}\n}`,
    (c) => `{\n${c}\n} | head`,
    (c) => `true && (\n${c}\n)`,
    (c) => `echo "$(\n${c}\n)"`,
    (c) => `cat <(\n${c}\n)`,
    (c) => `echo \${x:-$(\n${c}\n)}`,
    (c) => `for i in 1 2; do\n${c}\ndone`,
    (c) => `if true; then :; else\n${c}\nfi`,
    (c) => `case a in a)\n${c}\n;; esac`,
    (c) => `wrapped() {\n${c}\n}`,
    (c) => `cat <<OUTER${c.length}\n$(\n${c}\n)\nOUTER${c.length}`,
    (c) => `eval ${quote(c)}`,
    (c) => `timeout 5 env LANG=C nice bash -c ${quote(c)}`,
    (c) => `find . -exec sh -c ${quote(c)} \\;`,
    (c) => `ls | xargs sh -c ${quote(c)}`,
  ];
  const commands = ORDER.slice(0, -1).flatMap((effect) => CASES[effect]);
  fc.assert(
    fc.property(
      fc.constantFrom(...commands),
      fc.array(fc.constantFrom(...wrappers), { minLength: 1, maxLength: 3 }),
      (command, chosen) => {
        const wrapped = chosen.reduce((inner, wrap) => wrap(inner), command);
        assert.ok(ORDER.indexOf(effectOf(wrapped)) >= ORDER.indexOf(effectOf(command)), wrapped);
      },
    ),
    { seed: 3, numRuns: 4000 },
  );
});

Deno.test("classifyCommand: what is too large, too deep or not text is refused with that reason", () => {
  const reasonFor = (command) => classifyCommand(command, PLACE).reason;
  assert.match(reasonFor(`echo ${"x".repeat(256 * 1024)}`), /over 256 KB/);
  assert.match(reasonFor(`echo ${"é".repeat(140_000)}`), /over 256 KB/);
  assert.equal(effectOf(`echo ${"x ".repeat(130_000)}`), "read");
  assert.equal(effectOf(`mkdir ${"x ".repeat(130_000)}`), "write");
  const nest = (depth, inner = "ls") => `${"echo $(".repeat(depth)}${inner}${")".repeat(depth)}`;
  assert.equal(effectOf(nest(60)), "read");
  for (const command of [nest(65), nest(10_000), `${"( ".repeat(70)}ls${" )".repeat(70)}`, `${"env ".repeat(70)}ls`]) {
    assert.match(reasonFor(command), /64 levels/);
  }
  assert.match(reasonFor(nest(60, "x".repeat(200_000))), /too much for its size/);
  assert.match(reasonFor(`x='${"a ".repeat(50_000)}'; echo ${"$x ".repeat(20_000)}`), /too much for its size/);
  assert.deepEqual([effectOf(`gcloud ${"a ".repeat(100_000)}list`), effectOf(`touch '/tmp/${"*".repeat(60_000)}'`)], [
    "run",
    "write",
  ]);
  assert.equal(effectOf(`echo $((${"1+".repeat(10_000)}1))`), "read");
  assert.match(reasonFor("ls \0\x01\x02"), /control characters/);
});

Deno.test("classifyCommand: a refusal gives its reason and no parts", () => {
  const tooDeep = { effect: "unparsed", parts: [], reason: "it is over 64 levels deep" };
  const deep = (open, inner, close) => open.repeat(20_000) + inner + close.repeat(20_000);
  for (
    const command of [deep("( ", "ls", " )"), `[[ ${deep("( ", "a", " )")} ]]`]
  ) {
    assert.deepEqual(classifyCommand(command, PLACE), tooDeep, command.slice(0, 20));
  }
  for (const command of ['rm a; echo "open', "{ ls &; }", "for i in a; do ls &; done", "ls & ; ls"]) {
    assert.match(classifyCommand(command, PLACE).reason, /^syntax error: /, command);
  }
});

Deno.test("classifyCommand: the temp directory is judged by real path, and a project in it is still the project", () => {
  const links = { "/tmp/door": "/project/src", "/project/out": "/tmp/out" };
  const disk = {
    realPath: (path) =>
      Object.entries(links).reduce((real, [from, to]) => real.replace(new RegExp(`^${from}(?=/|$)`), to), path),
    isDirectory: (path) => ["/tmp/work", "/project/docs"].includes(path),
    list: (path) => path === "/tmp" ? ["door", "work", ".hidden"] : [],
  };
  const cases = {
    "touch /tmp/door/a": "write",
    "touch /tmp/d*/a": "write",
    "touch /tmp/w*/a": "scratch",
    "rm out": "write",
    "touch out/a": "scratch",
    "cd /tmp/work; touch a": "scratch",
  };
  for (const [command, effect] of Object.entries(cases)) {
    assert.equal(effectOf(command, { ...PLACE, disk }), effect, command);
  }
  assert.deepEqual(classifyCommand("cp a.md docs", { ...PLACE, disk }).parts[0].targets, [{
    path: "/project/docs/a.md",
    kind: "tree",
  }]);
  const inTemp = { ...PLACE, cwd: "/tmp/a/project" };
  for (
    const [command, effect] of Object.entries({
      "touch x": "write",
      "touch ../x": "scratch",
      "rm -r /tmp/a": "destroy",
      "rm -r /tmp/*": "destroy",
      "rm -r /tmp/b*": "scratch",
    })
  ) {
    assert.equal(effectOf(command, inTemp), effect, command);
  }
});
