/** What a `find` removes, where a disk can tell. The cases are model-written, and are never executed. */
import assert from "node:assert/strict";
import { posix } from "node:path";
import { classifyCommand } from "../../mod.ts";

const FILES = [
  "/project/.env",
  "/project/.top.pyc",
  "/project/app/B.PYC",
  "/project/app/__pycache__/a.pyc",
  "/project/app/a+b.orig",
  "/project/docs/__pycache__",
  "/project/link",
  "/elsewhere/c.pyc",
];

function diskOf(files) {
  const realPath = (path) => posix.resolve("/", path).replace("/project/link", "/elsewhere");
  const list = (path) => {
    const start = `${realPath(path)}/`;
    return [
      ...new Set(files.filter((file) => file.startsWith(start)).map((file) => file.slice(start.length).split("/")[0])),
    ];
  };
  return { realPath, list, isDirectory: (path) => list(path).length > 0 };
}

function stakes(command, disk) {
  const { parts } = classifyCommand(command, { cwd: "/project", home: "/home/user", tempDir: "/tmp", disk });
  const { risk, targets = [] } = parts.findLast(({ effect }) => effect === "destroy");
  return [risk, ...targets.map(({ path }) => path.replace("/project/", "")).sort()].join(" ");
}

function check(cases) {
  assert.deepEqual(Object.fromEntries(Object.keys(cases).map((each) => [each, stakes(each, diskOf(FILES))])), cases);
}

Deno.test("search: the matches of a plain find are its targets", () => {
  check({
    "find . -name '*.pyc' -delete": "files .top.pyc app/__pycache__/a.pyc",
    "find -name '*.pyc' -print -delete": "files .top.pyc app/__pycache__/a.pyc",
    "find . -maxdepth 1 -name '*.pyc' -delete": "files .top.pyc",
    "find . -mindepth 2 -iname '*.pyc' -delete": "files app/B.PYC app/__pycache__/a.pyc",
    "find . -name __pycache__ -type d -exec rm -rf {} +": "files app/__pycache__",
    "find . -type d -name __pycache__ -prune -exec rm -r -- {} \\;": "files app/__pycache__",
    "find . -type f -name __pycache__ -exec rm {} +": "files docs/__pycache__",
    "find app docs -name __pycache__ -exec rm -r {} +": "files app/__pycache__ docs/__pycache__",
    "find . \\( -name 'a+b.*' -o -name .env \\) -delete": "files .env app/a+b.orig",
    "cd app && find . -name '*.pyc' -delete": "files app/__pycache__/a.pyc",
    "find app -name app -exec rm -r {} +": "files app",
    "find /elsewhere -name '*.pyc' -delete": "files /elsewhere/c.pyc",
    "find . -name '*.rej' -delete": "files *.rej",
  });
});

Deno.test("search: any other find keeps its whole folder, or an unknown risk", () => {
  check({
    "find . -type f -delete": "files /project",
    "find . -delete -name a": "files /project",
    "find . ! -name a -delete": "files /project",
    "find . -name a -o -delete": "files /project",
    "find . -name a -o -name b -delete": "files /project",
    "find . \\( -name a -o -type f \\) -delete": "files /project",
    "find . -name a -delete -o -delete": "files /project",
    "find . -name '[a-z]*' -delete": "files /project",
    'find . -name "$1" -delete': "unknown /project",
    "find absent -name a -delete": "files absent",
    "find link/ -name a -exec rm {} +": "unknown",
    "find -L . -name a -delete": "unknown",
    "find . -name a -exec rm -r {}/.. \\;": "unknown",
    "find . -name a -exec rm -r src {} +": "unknown",
    "find . -name a -execdir rm {} +": "unknown",
    "find . -name a -exec rm {} + -exec rm -r src \\;": "files src",
    'cd "$1" && find . -name a -delete': "unknown",
    "PATH=. find . -name a -exec rm {} +": "unknown",
    "sudo find . -name a -exec rm {} +": "privilege a",
    "docker exec web find . -name a -exec rm {} +": "service",
  });
  assert.equal(stakes("find . -name a -exec rm {} +"), "unknown");
});

Deno.test("search: it gives up on too many entries or matches, and on a name that is not text", () => {
  const flat = (names) => ({
    realPath: (path) => path.replace(/\/\.$/, ""),
    isDirectory: (path) => path === "/project",
    list: () => names,
  });
  const many = (count) => flat(Array.from({ length: count }, (_, i) => `a${i}`));
  const one = "find . -name a1 -exec rm {} +", all = "find . -name 'a*' -exec rm {} +";
  assert.equal(stakes(one, many(30_000)), "files a1");
  assert.equal(stakes(one, many(30_001)), "unknown");
  assert.equal(stakes(`${one}; ${one}`, many(20_000)), "unknown");
  assert.match(stakes(all, many(500)), /^files a0 a1 /);
  assert.equal(stakes(all, many(501)), "unknown");
  assert.equal(stakes(one, flat(["a1", "b\uFFFD"])), "unknown");
});
