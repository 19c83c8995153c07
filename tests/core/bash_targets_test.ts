/** What a path touches, and whether that is scratch. The cases are model-written, and are never executed. */
import assert from "node:assert/strict";
import { classifyCommand } from "../../mod.ts";

const PLACE = { cwd: "/project", home: "/home/user", tempDir: "/tmp" };

function effects(place, cases) {
  const found = Object.keys(cases).map((command) => [command, classifyCommand(command, { ...PLACE, ...place }).effect]);
  assert.deepEqual(Object.fromEntries(found), cases);
}
const diskWith = (names) => ({ realPath: (path) => path, isDirectory: () => false, list: () => names });

Deno.test("targets: each of several temp directories is scratch", () => {
  effects({ tempDir: ["/var/t", "/tmp"] }, {
    "touch /var/t/a /tmp/a": "scratch",
    "touch /var/a": "write",
    "touch /tmpfile": "write",
  });
});

Deno.test("targets: a home inside the temp directory is kept, unless it is the temp directory", () => {
  effects({ home: "/tmp/home" }, { "touch ~/a": "write", "touch /tmp/a": "scratch" });
  effects({ home: "/tmp" }, { "touch ~/a": "scratch" });
});

Deno.test("targets: a folder is not scratch if the project lies under it", () => {
  effects({ cwd: "/tmp/a/project" }, {
    "rm -r /tmp/a": "destroy",
    "rm -r /tmp/a*": "destroy",
    "rm -r /tmp/ab": "scratch",
    "rm -r /tmp/A": "scratch",
  });
});

Deno.test("targets: a path that cannot be followed is not scratch", () => {
  effects({}, {
    "rm -r /tmp/a/../b": "scratch",
    "rm -r /tmp/*/../b": "destroy",
    [`touch /tmp/${"a".repeat(5000)}`]: "write",
  });
  const names = (count) => Array.from({ length: count }, (_, i) => `a${i}`);
  effects({ disk: diskWith(names(2000)) }, { "rm /tmp/a*": "scratch" });
  effects({ disk: diskWith(names(2001)) }, { "rm /tmp/a*": "destroy" });
});

Deno.test("targets: a glob matches a dotfile only if it starts with a dot", () => {
  const place = { ...PLACE, disk: diskWith(["a", ".b"]) };
  const paths = (command) => classifyCommand(command, place).parts[0].targets.map(({ path }) => path);
  assert.deepEqual([paths("touch *"), paths("touch .*")], [["/project/*", "/project/a"], [
    "/project/.*",
    "/project/.b",
  ]]);
});

Deno.test("targets: a temp directory inside the project is the project", () => {
  effects({ tempDir: ["/project/tmp", "/tmp"] }, {
    "touch tmp/a": "write",
    'rm -r "$TMPDIR/a"': "destroy",
    "touch /tmp/a": "scratch",
  });
  effects({ tempDir: "/home/user/tmp" }, { "touch ~/tmp/a": "scratch" });
  effects({ project: ["/project", "/git"], tempDir: "/git/tmp" }, { "touch /git/tmp/a": "write" });
});

Deno.test("targets: git checks out a path if there is one of that name", () => {
  effects({ disk: diskWith(["src"]) }, { "git checkout src": "destroy", "git checkout main": "write" });
});
