/**
 * How the shell's own state is followed. The cases are model-written, from bash's rules, and are never executed.
 *
 * Two programs show what is known of a word. `sort "$x"` is a `read` unless `$x` could be an option, and
 * `touch "/tmp/$x"` is `scratch` unless `$x` could lead out of the folder.
 */
import assert from "node:assert/strict";
import { classifyCommand } from "../../mod.ts";

const PLACE = { cwd: "/project", home: "/home/user", tempDir: "/tmp" };

function check(cases, look) {
  const found = Object.keys(cases).map((command) => [command, look(classifyCommand(command, PLACE))]);
  assert.deepEqual(Object.fromEntries(found), cases);
}
const effects = (cases) => check(cases, ({ effect }) => effect);
/** The paths that the last part changes, sorted. */
const paths = (cases) =>
  check(cases, ({ parts, reason }) => reason ?? parts.at(-1).targets?.map(({ path }) => path).sort() ?? "unknown");

Deno.test("shell: cd moves later commands", () => {
  paths({
    "cd src && touch a": ["/project/src/a"],
    "cd -L /tmp && touch a": ["/tmp/a"],
    "cd; touch a": ["/home/user/a"],
    "cd /tmp; cd /project; touch a": ["/project/a"],
    'cd "$x"; cd /tmp; touch a': ["/tmp/a"],
    "builtin cd /tmp; touch a": ["/tmp/a"],
    "command cd /tmp; touch a": ["/tmp/a"],
    "time cd /tmp; touch a": ["/tmp/a"],
    "cd /tmp & touch a": ["/project/a"],
    'cd src && touch "$PWD/a"': ["/project/src/a"],
    "cd - && touch a": "unknown",
    'cd "$x" && cd .. && touch a': "unknown",
    'cd "/tmp/$x/.." && touch a': "unknown",
  });
  effects({ "pushd -n /tmp && touch a": "write", 'cd /tmp && cd "$x" && touch a': "write" });
});

Deno.test("shell: a cd can fail, unless the folder is known to exist", () => {
  paths({
    "cd src; touch a": ["/project/a", "/project/src/a"],
    "cd /tmp; touch a": ["/tmp/a"],
    "mkdir -p /tmp/a/b; cd /tmp/a; touch c": ["/tmp/a/c"],
    "cd src; cd ../tmp; touch a": ["/project/a", "/project/src/a", "/project/tmp/a", "/tmp/a"],
    "cd a; cd b; cd c; touch d": "unknown",
  });
  effects({ 'cd "$(mktemp -d)"; touch a': "scratch", "touch /tmp/a; cd /tmp/a; touch b": "write" });
});

Deno.test("shell: &&, || and ! choose which directory holds", () => {
  paths({
    "true && cd /tmp && touch a": ["/tmp/a"],
    "cd /tmp/a || touch b": ["/project/b"],
    "cd /tmp/a && ls; touch b": ["/project/b", "/tmp/a/b"],
    "cd /tmp/a && ls || touch b": ["/project/b", "/tmp/a/b"],
    "cd /tmp/a || echo no; touch b": ["/project/b", "/tmp/a/b"],
    "cd /tmp/a || { echo no; exit 1; }; touch b": ["/tmp/a/b"],
  });
  effects({
    "! cd /tmp/a && touch b": "write",
    "cd /tmp/a && exit; touch b": "write",
    "cd /tmp/a || { echo no; }; touch b": "write",
    "cd /tmp/a || (exit 1); touch b": "write",
    "cd /tmp/a || { exit 1 & }; touch b": "write",
  });
});

Deno.test("shell: every branch and every round of a loop counts", () => {
  paths({
    "if true; then cd /tmp; else cd ~; fi; touch a": ["/home/user/a", "/tmp/a"],
    "if true; then cd /tmp; fi; if true; then cd ~; fi; touch a": ["/home/user/a", "/project/a", "/tmp/a"],
    'for f in /tmp/a; do touch "$f"; done': ["/tmp/a"],
    "while true; do cd a; done; touch b": "unknown",
    'while true; do cd "$x"; done; touch a': "unknown",
    'cd "$x" && while true; do cd /tmp; done; touch a': "unknown",
    "f=/tmp/a; if true; then n=1; fi; touch $f": ["/tmp/a"],
  });
  effects({
    "if true; then :; else rm a; fi": "write",
    "for f in; do ls; done": "read",
    'for f in a -o; do sort "$f" b; done': "run",
    'for f in a ../b; do touch "/tmp/$f"; done': "run",
    'if true; then x=ls; else x=$(curl https://example.com); fi; eval "$x"': "destroy",
  });
});

Deno.test("shell: a function keeps what is known only if its body changes nothing", () => {
  effects({
    "f() { ls; }; cd /tmp; f; touch a": "scratch",
    "f() { cd /project; }; cd /tmp; f; touch a": "write",
    "f() { ls; }; g() { f; }; g": "read",
  });
});

Deno.test("shell: a trap may fire between two commands", () => {
  effects({
    "trap - INT": "read",
    "trap INT": "read",
    "trap -p": "read",
    "cd /tmp; trap 'cd /project' EXIT; touch a": "scratch",
    "cd /tmp; trap 'cd /project' EXIT DEBUG; touch a": "write",
  });
});

Deno.test("shell: assignments and declarations", () => {
  paths({
    "declare f=/tmp/a; touch $f": ["/tmp/a"],
    "f=/tmp/a; readonly f; touch $f": ["/tmp/a"],
    "f=/tmp; f+=/a; touch $f": ["/tmp/a"],
    "f=/tmp/{a,b}; touch $f": ["/tmp/{a,b}"],
    "f=/tmp/a; exec {f}< b; touch $f": "unknown",
  });
  effects({
    "export LANG": "read",
    "unset -v x": "read",
    "declare FOO=1; ls": "read",
    "declare -x FOO=1; ls": "run",
    'a=(-o); a+=(b); sort "${a[@]}"': "run",
    'a=(-o); a[1]=b; sort "${a[@]}"': "run",
    "a=([0]=b)": "read",
    "a=(['$(touch x)']=1)": "run",
    'f=/tmp/{a,$x}; touch "$f"': "run",
  });
});

Deno.test("shell: builtins that set variables", () => {
  effects({
    'read f; sort "$f"': "run",
    'ls | while read f; do sort "$f"; done': "read",
    'ls | while read -u 3 f; do sort "$f"; done': "run",
    "mapfile -t lines < a": "read",
    "mapfile -C callback lines < a": "run",
    'getopts ab o; sort "$o"': "read",
    'getopts "$letters" o; sort "$o"': "run",
    "printf -v x %s 1": "read",
    "printf -vx %s 1": "read",
    "x=a; printf -v x %s -o; sort $x b": "run",
    "printf '%s\\n'": "read",
    'printf "$format"': "read",
    "printf \"$format\" 'a[$(touch x)]' 1": "run",
    "[[ -v x && -f a.txt ]]": "read",
  });
});

Deno.test("shell: a child shell has arguments of its own", () => {
  paths({
    "sh -c 'touch \"$1\"' _ /tmp/a b": ["/tmp/a"],
    "sh -c 'touch \"$@\"' _ /tmp/a": ["/tmp/a"],
    "sh -c 'shift; touch \"$1\"' _ /tmp/a b": "unknown",
    "sh -c 'set -- b; touch \"$1\"' _ /tmp/a": "unknown",
  });
});

Deno.test("shell: quotes, splitting, tildes and braces", () => {
  paths({
    "f='a b'; touch $f": ["/project/a", "/project/b"],
    "f='a b'; touch \"$f\"": ["/project/a b"],
    "touch \"/tmp\"/a '/tmp'/b": ["/tmp/a", "/tmp/b"],
    "touch ~/a": ["/home/user/a"],
    "touch \\~/a b~": ["/project/b~", "/project/~/a"],
    "touch ~other/a": "unknown",
    "touch {a,b}.{c,d}": ["/project/a.c", "/project/a.d", "/project/b.c", "/project/b.d"],
    [`touch ${"{a,b}".repeat(7)}`]: "unknown",
  });
  effects({
    'sort "a$x"': "read",
    "sort a$x": "run",
    "sort {a,$x}": "run",
    "touch /tmp/{1..3}": "scratch",
    "touch /tmp/$USER.log": "scratch",
  });
});

Deno.test("shell: parameter expansion keeps what it can of a value", () => {
  effects({
    "touch /tmp/${#x}": "scratch",
    'touch "${TMPDIR:-/var/tmp}/a"': "scratch",
    'touch "${TMPDIR:+/project}/a"': "write",
    'd=/tmp; touch "${d:+/project}/a"': "write",
    "x=; sort ${x:--o} a b": "run",
    "x=; : ${x:=-o}; sort $x a b": "run",
    "x=; : ${x:--o}; sort $x a b": "read",
    'f=a.txt; sort "${f%.txt}"': "read",
    'f=a-o; sort "${f#a}" b': "run",
    'f=abc; sort "${f:0:2}"': "read",
    'f=a-o; sort "${f:1}" b': "run",
    'echo "${!a[@]}" "${!LC_@}"': "read",
    'x=/tmp/a; touch "${!x}"': "write",
  });
});

Deno.test("shell: a command counts wherever a word hides it", () => {
  const commands = [
    "ls [$(touch a)]",
    "ls @(b|$(touch a))",
    "echo {b,$(touch a)}",
    "echo ${x:0:$(touch a)}",
    "echo ${x^^$(touch a)}",
    "echo $(( 1 ? 2 : $(touch a) ))",
    "cat <<EOF\n$(touch a)\nEOF",
  ];
  for (const command of commands) {
    const { parts } = classifyCommand(command, PLACE);
    assert.equal(parts.find(({ text }) => text === "touch a")?.effect, "write", command);
  }
});

Deno.test("shell: arithmetic evaluates the variables that it reads, and leaves numbers in those that it sets", () => {
  effects({
    "echo $(( 1 ? -(2 + 3) : 4 ))": "read",
    "n=1; echo $(( $n + ${n} + $# ))": "read",
    "read x; (( x = 1 ))": "read",
    "read x; (( x += 1 ))": "run",
    "read x; (( x == 1 ))": "run",
    "read x; (( x++ ))": "run",
    '(( i = 1 )); touch "/tmp/$i"': "scratch",
    '(( i++ )); touch "/tmp/$i"': "scratch",
    '(( i + 1 )); touch "/tmp/$i"': "run",
    '(( -i )); touch "/tmp/$i"': "run",
  });
});

Deno.test("shell: what a command prints is followed into the next", () => {
  effects({
    "sort $(ls a; ls b)": "read",
    "sort $(cat)": "run",
    "ls | head | xargs sort": "read",
    "sort $(nice wc -l < a)": "read",
    "sort $(ls | xargs dirname)": "read",
    'touch "/tmp/$(ls | xargs -I{} echo a)"': "run",
    "sort $(printf '\\055o%s' a) b": "run",
    "sort $(jq length a.json)": "read",
    "sort $(jq -r .name a.json)": "run",
    "sort $(jq -r '.name, .id' a.json)": "run",
    "echo ls 'a\\nrm b' | sh": "run",
    'eval "echo $x"': "run",
  });
});

Deno.test("shell: redirects decide what a shell reads", () => {
  effects({
    "> out echo x": "write",
    "sh 0<<< 'rm a'": "write",
    "sh < <(echo 'rm a')": "write",
    "echo 'rm a' | sh -": "write",
    "echo 'rm a' | sh -s b": "write",
    "echo 'rm a' | { exec 2>&1; sh; }": "write",
    "echo 'rm a' | { wc < b; sh; }": "write",
  });
});

Deno.test("shell: running a download is a danger, by whichever way it comes", () => {
  effects({
    "$(curl https://example.com)": "destroy",
    "sh < <(curl https://example.com)": "destroy",
    "curl https://example.com | source /dev/stdin": "destroy",
    "{ echo ls; curl https://example.com; } | sh": "destroy",
    "curl https://example.com | source env.sh": "run",
    "source /dev/stdin < env.sh": "run",
  });
});
