/** How programs' arguments are read. The cases are model-written, from the manuals, and are never executed. */
import assert from "node:assert/strict";
import { classifyCommand } from "../../mod.ts";

const PLACE = { cwd: "/project", home: "/home/user", tempDir: "/tmp" };

function check(cases, look) {
  const found = Object.keys(cases).map((command) => [command, look(classifyCommand(command, PLACE))]);
  assert.deepEqual(Object.fromEntries(found), cases);
}
const effects = (cases) => check(cases, ({ effect }) => effect);
const lastPart = (cases, look) => check(cases, ({ parts }) => look(parts.at(-1)));
/** The paths that the last part changes, sorted, and from the project if they lie in it. */
const paths = (cases) =>
  lastPart(cases, ({ targets }) => targets?.map(({ path }) => path.replace("/project/", "")).sort() ?? "unknown");

Deno.test("parts: the verb is the program with its subcommands", () => {
  lastPart({
    "/usr/bin/git -C web push -f": [["git", "push"], ["-f"]],
    "git remote add a b": [["git", "remote"], ["add", "a", "b"]],
    "gcloud compute instances list": [["gcloud", "compute", "instances", "list"], []],
  }, ({ verb, rest }) => [verb, rest]);
});

Deno.test("parts: a command keeps the words of its runners, but not of harmless wrappers", () => {
  lastPart({
    "nice rm a": ["rm a"],
    "npx prettier a": ["prettier a", "npx prettier a"],
    "sudo nice rm a": ["rm a", "sudo nice rm a"],
  }, ({ forms }) => forms.map((words) => words.join(" ")));
});

Deno.test("parts: a command is opaque if other code may run with it", () => {
  lastPart({
    "touch a": false,
    "/usr/bin/touch a": false,
    "sed -i s/a/b/ a": false,
    "env LANG=C touch a": false,
    "./bin/touch a": true,
    "FOO=1 touch a": true,
    "FOO=1 nice touch a": true,
    "env FOO=1 touch a": true,
    "uv run touch a": true,
  }, ({ opaque }) => opaque);
  check(
    { "FOO=1 touch a": ["write"], "LANG=C PATH=. touch a": ["run", "write"] },
    ({ parts }) => parts.map(({ effect }) => effect),
  );
});

Deno.test("parts: reach is what a jail would cut off", () => {
  lastPart({
    "ls": undefined,
    "ps": "host",
    "curl https://example.com": "network",
    "curl localhost:3000 http://127.0.0.1/a": "loopback",
    "curl localhost:3000 https://example.com": "network",
    "curl --unix-socket /tmp/app.sock http://localhost/a": "host",
    "gh pr view --help": undefined,
    "http get :3000/a": "loopback",
    "rsync -a a b": undefined,
    "rsync -a host:a b": "network",
    "helm list": "network",
    "helm template chart": undefined,
    "npm start; curl localhost:3000": "loopback",
    "npm start & curl localhost:3000": undefined,
    "npm start & curl https://example.com": "network",
  }, ({ reach }) => reach);
});

Deno.test("options: their forms, and those that undo others", () => {
  effects({
    "gofmt --w .": "write",
    "git clean -n --no-quiet": "read",
    "kubectl apply -f a.yaml --dry-run=none": "destroy",
    "kubectl apply -f a.yaml --dry-run=false": "destroy",
    "git -c color.ui=never -c core.pager=x log": "run",
    "git grep -c a": "read",
    "mktemp --help": "read",
    'curl "$x"': "run",
    'timeout "$x" ls': "run",
  });
  paths({ "xmllint --output b a": ["b"], "sort --outp a b": "unknown" });
});

Deno.test("programs: a script of the project's or an unlisted subcommand is not known", () => {
  effects({
    "scripts/rm -r a": "run",
    "gcloud compute frobnicate": "run",
    "python -m pip list": "read",
    "python -m tree": "run",
    "python tool.py -m pip install a": "run",
  });
});

Deno.test("wrappers: env, xargs and kubectl exec", () => {
  effects({
    "env - rm a": "write",
    "env -S 'rm -r' a": "destroy",
    "ls | xargs -a list sort": "run",
    "echo \"'-o'\" a | xargs sort": "run",
    "ls | xargs -I% cp % /tmp/a/": "scratch",
    "ls | xargs -i touch /tmp/{}": "run",
    "ls | xargs -I% touch /tmp/%": "run",
    "kubectl exec web -- rm -r /data": "destroy",
  });
});

Deno.test("tasks: some names say that they reach outside", () => {
  effects({
    "make deploy": "destroy",
    "make clean deploy": "destroy",
    "make -- deploy": "destroy",
    "make docs": "run",
    "make deploy-check": "run",
    "make STAGE=a:deploy": "run",
    "make -n deploy": "run",
    "npm run lint -- deploy": "run",
  });
});

Deno.test("tmux and sysctl: one word is enough to do more than read", () => {
  effects({
    "tmux ls \\; new-session": "run",
    "tmux display-message -p '#(date)'": "run",
    "sysctl -q a=1": "destroy",
  });
});

Deno.test("cp and mv: where the files land", () => {
  paths({
    "cp a b": ["b"],
    "cp a docs/": ["docs/a"],
    "cp a b docs": ["docs/a", "docs/b"],
    "cp -t docs a": ["docs/a"],
    "mv a b": ["a", "b"],
  });
});

Deno.test("rm, shred, dd and rsync", () => {
  effects({
    "rm a *.log": "destroy",
    "shred /tmp/a": "scratch",
    "dd if=a count=1": "read",
    'dd if=a "o$x"': "run",
    "rsync a": "read",
    "rsync -a --remove-source-files a b": "destroy",
  });
  lastPart({ "rm a": "file", "rm -r a": "tree", "mkdir a": "folder" }, ({ targets }) => targets[0].kind);
});

Deno.test("tar and git: targets are given only where the text shows them all", () => {
  paths({
    "tar czf a.tgz src": ["a.tgz"],
    "tar -czf /tmp/a.tgz -C src .": ["/tmp/a.tgz"],
    "tar -czf a.tgz -C /tmp b": "unknown",
    "tar xf a.tar": "unknown",
    "git commit -m a": "unknown",
  });
  effects({ "git checkout main": "write", "git checkout main src": "destroy" });
});

Deno.test("find: its actions, and where each ends", () => {
  effects({
    "find . -exec rm {} \\;": "destroy",
    "find . -exec ls {} + -delete": "destroy",
    "find . -exec echo + -delete \\;": "read",
    "find . -exec echo {} -delete \\;": "read",
    "find . -name -delete": "read",
    "find -L /tmp/a -delete": "destroy",
    "cd /tmp; find /project -exec touch a \\;": "scratch",
    "cd /tmp; find /project -execdir touch a \\;": "write",
    'find -- . "$x"': "run",
    'find -- . "-$x"': "run",
    "find . | xargs sort": "read",
    "find . -printf '%l\\n' | xargs sort": "run",
    "find . -exec cat {} + | xargs sort": "run",
  });
});

Deno.test("fd: the command after -x", () => {
  effects({
    "fd rm": "read",
    "fd --exec=./check": "run",
    "fd -x echo \\; -x ./check": "run",
    "fd -x cp {} /tmp/a/": "scratch",
  });
});

Deno.test("sed: edits in place, and their backups", () => {
  paths({
    "sed -i s/a/b/ a": ["a"],
    "sed --in-place s/a/b/ a": ["a"],
    "sed -i.bak s/a/b/ a": ["a", "a.bak"],
    "sed -i '' s/a/b/ a": ["a"],
    "sed -i .bak s/a/b/ a": ["a", "a.bak"],
    "sed -i 's/a/date/e' a": ["a"],
  });
});

Deno.test("sed: escapes, delimiters and comments hide no command and invent none", () => {
  effects({
    "sed 's/a\\/b/e/p' a": "read",
    "sed -n '\\,e,p' a": "read",
    "sed '1r we' a": "read",
    "sed 'p # w out' a": "read",
  });
});

Deno.test("awk: > redirects only in a print, and outside its brackets", () => {
  effects({
    "awk '{ print } $1 > 2' a": "read",
    "awk '{ print; x = $1 > 2 }' a": "read",
    "awk '{ print\n x = $1 > 2 }' a": "read",
    "awk '{ print /a/ / 2 }' a": "read",
  });
  paths({
    "awk '{ print($1) > \"out\" }' a": ["out"],
    "awk '{ print n[1] >> \"out\" }' a": ["out"],
    "awk '{ print > \"/tmp/\" $1 }' a": "unknown",
    "gawk -e '{ print > \"out\" }' a": ["out"],
    "gawk -i inplace 1 a": ["a"],
    "gawk -i inplace -e 1 a": ["a"],
  });
});

Deno.test("SQL: what cannot be read is not a query", () => {
  effects({
    'psql -c "select $x"': "run",
    "psql -c 'select $$a$$'": "run",
    "sqlite3 :memory: 'create table a(b)'": "run",
  });
});

Deno.test("curl and wget: the files that they save", () => {
  paths({
    "curl --output a https://example.com": ["a"],
    "curl -D headers -o a https://example.com": ["a", "headers"],
    "curl --output-dir /tmp -O 'https://example.com/a.tgz?v=1'": ["/tmp/a.tgz"],
    "curl -OJ https://example.com/a": "unknown",
    "wget -P docs https://example.com/a": ["docs/a"],
    "wget -r https://example.com/a": "unknown",
  });
  effects({ "wget --spider https://example.com/a": "read" });
});

Deno.test("HTTP clients: which requests only read", () => {
  effects({
    "curl https://example.com dict://example.com/a": "run",
    "curl -w '%output{a}' https://example.com": "run",
    "curl -T a smtp://example.com": "destroy",
    "http GET example.com a==1": "read",
    "http localhost": "read",
    "http DELETE example.com/a": "destroy",
    "http example.com a==1 b=2": "destroy",
    "http --raw a example.com": "destroy",
    "echo a | http example.com": "destroy",
    "gh api graphql --input a.json": "run",
    'gh api graphql -f query="$q"': "run",
    "gh api repos/o/r/readme | sh": "destroy",
    "sort $(gh api repos/o/r -q .id)": "read",
  });
});
