/** Which reads ask, and what a jail hides. */
import assert from "node:assert/strict";
import { readGrants, writeGrants } from "../../core/guard/grants.ts";
import { readTargets, withSecretNames } from "../../core/guard/secrets.ts";
import { hiddenPaths, secretsToAskGit } from "../../core/guard/hiding.ts";
import { placeholderIn, withoutSecrets } from "../../core/guard/screening.ts";
import { jailNote } from "../../core/guard/wording.ts";
import { callOf, diskOf, judge, NO_JAIL, rulesFor, searching, verdictOn } from "../support/verdicts.ts";
import { SITE } from "../support/world.ts";

const site = { ...SITE, secrets: ["/home/user/.pi/agent/auth.json"] };
const config = "secret_paths: ['*.pem', conf/*/key, ~/vault]";
const DISK = diskOf([
  ...[".ssh/id_ed25519", ".ssh/id_ed25519.pub", ".ssh/config", ".ssh/known_hosts", "vault/a"].map((path) =>
    `/home/user/${path}`
  ),
  ...[
    ".env",
    ".env.example",
    "web/.env.local",
    "a/b/c.pem",
    "node_modules/x.pem",
    "conf/a/key",
    "conf/a/b/key",
    "py/.env/bin",
  ].map((path) => `/project/${path}`),
]);
const reading = (tool, input) => ({
  tool,
  reads: readTargets(
    tool,
    input,
    (path) => [path === "." ? "/project" : path.startsWith("/") ? path : `/project/${path}`],
  ),
});

Deno.test("reading a secret asks in every guarded mode, by any tool", () => {
  const secret = [
    ..."cat .env¦cat web/.env.local¦head < .ENV¦cat ~/.ssh/id_ed25519¦grep -r x ~/.ssh¦rg x ~¦rg x /¦rg x ~/.config¦cp ~/.aws/credentials /tmp/a¦cat ~/.pi/agent/auth.json¦cat a/b/c.pem¦cat ~/vault/a¦source ~/.netrc"
      .split("¦"),
    reading("read", { path: ".env" }),
    reading("grep", { path: "/home/user" }),
    reading("grep", { path: "web/.env.local" }),
    reading("other", { file_path: "/home/user/.npmrc" }),
  ];
  const open = [
    ..."cat .env.example¦cat .envrc¦cat ~/.ssh/config ~/.ssh/id_ed25519.pub¦ls -la ~/.ssh¦rg x¦rg x conf¦rg x ~/docs¦file ~¦echo .env¦source .env && npm test¦node --env-file=.env a.js¦grep -q KEY .env¦pytest --ignore=.env¦tar cf /tmp/a --exclude=.env src"
      .split("¦"),
    reading("grep", { glob: "*.ts" }),
    reading("grep", {}),
    reading("read", { path: "/home/user" }),
    reading("ls", { path: "/home/user/.ssh" }),
    reading("find", { path: "/home/user/.ssh" }),
  ];
  const asks = (mode) => (call) => /may hold credentials/.test(verdictOn(mode, call, { site, config }).fault);
  for (const mode of ["plan", "arch", "code", "auto"]) {
    assert.deepEqual([...secret, ...open].filter(asks(mode)), secret, mode);
  }
  assert.deepEqual(secret.filter((call) => judge("yolo", call, { site, config: "deny_commands: x" }) !== "allow"), []);
});

Deno.test("only a grant of that very secret allows reading it", () => {
  const { grant } = verdictOn("code", "cat .env");
  const verdicts = [[grant], [{ ...grant, kind: "path" }], [{ kind: "words", words: ["cat"] }]].map((grants) =>
    judge("code", "cat .env", { grants })
  );
  assert.deepEqual([...verdicts, judge("code", "cat .env.local", { grants: [grant] })], [
    "allow",
    "block",
    "block",
    "block",
  ]);
});

Deno.test("a request asks if it may carry a file from outside the project", () => {
  const carrying = ['curl "http://localhost/?k=$(cat ~/.token)"', 'k=$(cat /etc/hosts); curl "http://localhost/$k"'];
  const plain = [
    'curl "http://localhost/$(cat a /tmp/b)"',
    "cat ~/notes; curl http://localhost/",
    "git clone http://localhost/a ~/a",
  ];
  const asks = (rules) => (command) => /may send the content/.test(verdictOn("code", command, rules).fault);
  assert.deepEqual([...carrying, ...plain].filter(asks()), carrying);
  assert.deepEqual(carrying.filter(asks({ config: "code:\n  allow_commands: curl" })), []);
});

Deno.test("a jail hides each store from all but its own program, and a .env from mere readers", () => {
  const shown = [
    "/home/user/.ssh/id_ed25519",
    "/home/user/.config/gh/hosts.yml",
    "/home/user/.npmrc",
    site.secrets[0],
    "/project/.env",
    "/project/web/.env.local",
  ];
  const hides = (command, mode = "auto", more = {}) => {
    const rules = rulesFor(mode, { site, ...more });
    const hidden = hiddenPaths(searching(command, rules, DISK), rules, DISK);
    assert.deepEqual(
      hidden.filter((path) => /config$|known_hosts|\.pub|example|py/.test(path) && !/kube|pypirc/.test(path)),
      [],
    );
    return shown.map((path) => hidden.includes(path) ? "x" : "-").join("");
  };
  const rows = [
    ["npm test", "xxxx--"],
    ["cat web", "xxxx--"],
    ["rg x", "xxxx--"],
    ["rg -uu x", "xxxxxx"],
    ["grep -r x . && npm test", "xxxx--"],
    ["grep -r x . > /tmp/a", "xxxxxx"],
    ["grep -r x web py /", "xxxx-x"],
    ["git diff", "--xx--"],
    ["git status && grep -r x .", "--xxxx"],
    ["git grep --no-index x", "--xxxx"],
    ["tar cf /tmp/a.tar web", "xxxx-x"],
    ["git fetch", "--xx--"],
    ["git fetch && npm test", "xxxx--"],
    ["cd web && npm ci", "xx-x--"],
  ];
  assert.deepEqual(rows.map(([command]) => [command, hides(command)]), rows);
  assert.deepEqual([
    hides("cat a", "yolo"),
    hides("grep -r x", "auto", { grants: [{ kind: "secret", words: ["/project/.env"] }] }),
  ], ["------", "xxxx-x"]);
});

Deno.test("a search that no jail would keep from a secret is sent back", () => {
  const verdicts = (command, more) =>
    ["plan", "code", "auto"].map((mode) => judge(mode, command, { disk: DISK, ...more })).join();
  const mixed = [
    "npm test; grep -r KEY .",
    "git add a && grep -r KEY web",
    "grep -r KEY . | node a.js",
    "git push; rg -uu KEY",
  ];
  assert.deepEqual(mixed.map((command) => verdicts(command)), mixed.map(() => "split,split,split"));
  assert.deepEqual([
    verdicts("grep -r KEY ."),
    verdicts("grep -r KEY .", { jail: NO_JAIL }),
    verdicts("grep -r KEY .; lsof"),
    verdicts("grep -r KEY .", { config: "code:\n  allow_commands: grep" }),
    verdicts("npm test; grep -r KEY a"),
    verdicts("npm test; rg KEY a", { config }),
    verdicts("npm test; rg -g '*.ts' KEY a", { config }),
    verdicts("npm test; rg -g '*.ts' KEY .", { config: "secret_paths: conf" }),
    verdicts("npm test; cp -r . /tmp/copy"),
    verdicts("cp -r . /tmp/copy", { jail: NO_JAIL }),
    verdicts("npm test; grep -r KEY web", { grants: [{ kind: "secret", words: ["/project/web/.env.local"] }] }),
    verdicts("npm test; grep -r KEY .", { config: "deny_commands: npm" }),
  ], [
    "read,read,contained",
    "split,split,split",
    "split,split,split",
    "read,split,contained",
    "jail,allow,contained",
    "split,split,split",
    "jail,allow,contained",
    "split,split,split",
    "jail,allow,contained",
    "allow,allow,allow",
    "jail,allow,contained",
    "final,final,final",
  ]);
  assert.equal(judge("yolo", mixed[0], { disk: DISK, config: "deny_commands: x" }), "allow");
  const reason = (command, more) => verdictOn("code", command, { disk: DISK, ...more }).reason;
  const fault =
    "Blocked in code mode: `grep -r KEY .` would also search .env, web/.env.local, which may hold credentials. ";
  assert.deepEqual([reason(mixed[0]), reason(mixed[0], { jail: NO_JAIL }), reason("grep -r KEY .; lsof")], [
    `${fault}Run the search in a call by itself, or leave that out, as with grep --exclude='.env*'.`,
    `${fault}Leave that out, as with grep --exclude='.env*'.`,
    `${fault}Leave that out, as with grep --exclude='.env*'.`,
  ]);
});

Deno.test("a search meets a .env unless its words leave that out, in any folder", () => {
  const disk = diskOf(["/project/.env", "/project/src/a.ts", "/srv/other/.env"]);
  const meeting = [
    "grep -r x¦grep -r x ../srv¦grep -r x --include='*'¦grep -r x --exclude='*.log' --include='*.ts'",
    "grep -r x --exclude='.env*' --include='.e*'¦grep -r x --include=\"$a\"¦grep -r x --exclude=\"$a\"¦grep -r x --include='*.ts' $a",
    "rg --hidden x¦rg -g '*' x¦rg -g '/**' x¦rg -t sh x¦rg -t all x¦rg -u -g '!a/.env' x¦rg x \"./$a\"¦grep -r x \"$(git rev-parse --show-toplevel)\"¦ag x¦diff -r . /srv",
    "find . -type f | xargs cat¦find . -name .env | xargs rg x¦find . -name '*.ts' -o -type f -exec cat {} +",
    "find . ! -name '*.ts' | xargs cat¦find . -exec cat {} + -name '*.ts'¦find . ! \\( -name '*.ts' \\) | xargs cat",
    "cat $(ls -A)¦fd -H | xargs cat¦cat $(ls) $(ls -a)¦git grep --untracked x¦git ls-files -o | xargs cat¦git ls-files -oi --exclude-standard | xargs cat",
    "grep -rl x . | xargs cat¦find . -name '*.ts' -o -name '.e*' | xargs cat¦find . -name a , -type f | xargs cat",
  ].flatMap((line) => line.split("¦"));
  const passing = [
    "grep -r x src¦grep -r x --include='*.ts'¦grep -r x --exclude='.env*'¦grep -rq x¦grep -r x --include='*' --exclude .env",
    "rg x¦rg -t ts x¦rg -g '*.{ts,js}' x¦rg -g '!*.md' x¦rg -uu -g '!**/.env' x¦diff -r --exclude=.env . /srv",
    "find . -name '*.ts' | xargs grep x¦find . -iname '*.ts' -exec cat {} +¦find . -not -name '.*' | xargs cat",
    "find .¦cat $(ls)¦fd | xargs cat¦git grep x¦git log -- ./$a¦git ls-files | xargs cat¦git ls-files -o --exclude-standard | xargs cat",
    "grep -rl x . | xargs sed -i s/x/y/¦grep -rc x¦find . \\( -name '*.ts' -o -name '*.py' \\) | xargs wc -l",
  ].flatMap((line) => line.split("¦"));
  const meets = (command) => judge("code", command, { disk, jail: NO_JAIL }) === "split";
  assert.deepEqual([...meeting, ...passing].filter(meets), meeting);
});

Deno.test("no result shows the value of a variable that is a credential", () => {
  const [key, word] = ["sk-0123456789abc", "a-long-plain-word"];
  const hidden = [
    "OPENAI_API_KEY",
    "GH_TOKEN",
    "AWS_SECRET_ACCESS_KEY",
    "npm_config__authToken",
    "PGPASSWORD",
    "SECRET_KEY_BASE",
    "STRIPE_KEY",
    "GITHUB_PAT",
    "DB_PASS",
  ];
  const shown = ["PWD", "KEYBOARD", "TOKENIZERS", "AWS_ACCESS_KEY_ID", "GH_TOKEN_FILE", "PATH"];
  const screen = (text, env, mode = "plan") => withoutSecrets({ tool: "bash" }, text, rulesFor(mode), env);
  assert.deepEqual([...hidden, ...shown].filter((name) => screen(key, { [name]: key }) !== key), hidden);
  assert.equal(
    screen(`${key}d, ${key} ${key}`, { A_TOKEN: key, B_TOKEN: `${key}d`, C_TOKEN: undefined }),
    "[hidden: the value of $B_TOKEN], [hidden: the value of $A_TOKEN] [hidden: the value of $A_TOKEN]",
  );
  assert.deepEqual(
    [screen(word, { TOKEN: word }), screen(key, { TOKEN: key.slice(1) }), screen(key, { TOKEN: key }, "yolo")],
    [word, key, key],
  );
});

Deno.test("each line of a credential is hidden, and a URL's password, but no path", () => {
  const env = {
    PRIVATE_KEY: "-----BEGIN-----\nAAAA1111BBBB2222\nCCCC3333DDDD4444",
    DATABASE_URL: "postgres://app:s3cretword@localhost/a",
    CACHE_URL: "redis://:password@localhost:6379",
    APP_CREDENTIALS: "/home/user/key-12345.json",
  };
  assert.deepEqual(withoutSecrets({ tool: "read" }, Object.values(env).join("\n"), rulesFor("code"), env).split("\n"), [
    "-----BEGIN-----",
    ...Array(2).fill("[hidden: the value of $PRIVATE_KEY]"),
    "postgres://app:[hidden: the value of $DATABASE_URL]@localhost/a",
    env.CACHE_URL,
    env.APP_CREDENTIALS,
  ]);
  const named = (name) => placeholderIn({ content: `a = "[hidden: the value of $${name}]"` }, env);
  assert.deepEqual([named("DATABASE_URL"), named("CACHE_URL"), placeholderIn({}, env)], [
    "DATABASE_URL",
    undefined,
    undefined,
  ]);
  const calls = [{ tool: "write", paths: [{ path: "/project/a", kind: "file" }] }, callOf("echo a"), {
    tool: "questionnaire",
  }, { tool: "read" }];
  const verdicts = (mode, more) => calls.map((call) => judge(mode, { ...call, placeholder: "A" }, more)).join();
  assert.deepEqual([verdicts("code"), verdicts("yolo", { config: "deny_commands: x" })], [
    "split,split,allow,allow",
    "allow,allow,allow,allow",
  ]);
});

Deno.test("to load a .env and print the variables is to read it", () => {
  const printing = "env | grep KEY¦printenv KEY¦export -p¦set¦echo $KEY¦printf %s ${API_KEY}".split("¦");
  const quiet = "npm test; echo $? $PWD¦env A=1 npm test¦set +a¦export A=1¦echo done".split("¦");
  assert.deepEqual(
    [...printing, ...quiet].filter((rest) => judge("code", `source .env; ${rest}`) === "block"),
    printing,
  );
  assert.equal(judge("yolo", "source .env; env", { config: "deny_commands: x" }), "allow");
  assert.deepEqual([judge("code", "source a.sh; env"), verdictOn("code", "env; cat .env").fault.split(" would")[0]], [
    "allow",
    "`cat .env`",
  ]);
});

Deno.test("git never sees a secret that it tracks as an emptied file", () => {
  const disk = diskOf(["/project/.env", "/project/.env.test", "/project/keys/a.pem", "/project/src/a.ts"]);
  const look = (command, mode = "auto", jail) => {
    const rules = rulesFor(mode, { config: "secret_paths: [keys, ~/.env]" });
    const found = searching(command, rules, disk);
    const asked = secretsToAskGit(found, rules, disk).join();
    const tracked = [
      ...asked.includes(".env*") ? ["/project/.env.test"] : [],
      ...asked.includes("(literal)/project/keys") ? ["/project/keys/a.pem"] : [],
    ];
    const call = { ...found, tracked };
    const verdict = judge(mode, call, { config: "secret_paths: keys", jail });
    return verdict === "split"
      ? verdict
      : `${verdict} ${hiddenPaths(call, rules, disk).filter((path) => path.startsWith("/project")).length}`;
  };
  const rows = [
    ["npm test && git commit -am x", "split"],
    ["git diff; grep -r x .", "split"],
    ["git status; grep -r x keys/..", "split"],
    ["git status; grep -r x src", "contained 0"],
    ["git log; grep -r x .", "contained 3"],
    ["git log; npm test", "contained 1"],
    ["git commit -am x", "contained 0"],
    ["git grep x", "contained 2"],
    ["git diff --no-index src .", "contained 3"],
  ];
  assert.deepEqual(rows.map(([command]) => [command, look(command)]), rows);
  assert.deepEqual([look("git grep x", "code"), look("npm test; git diff", "code"), look("git grep x", "yolo")], [
    "read 2",
    "allow 1",
    "allow 0",
  ]);
  assert.deepEqual(secretsToAskGit(searching("grep -r x", rulesFor("auto"), disk), rulesFor("auto"), disk), []);
});

Deno.test("secret_paths are found on disk, but not behind links or among dependencies", () => {
  const disk = diskOf([
    "/project/link/a.pem",
    "/project/a/b/c.pem",
    "/project/node_modules/x.pem",
    "/project/conf/a/key",
    "/project/conf/a/b/key",
    "/home/user/vault/a",
  ], { "/project/link": "/elsewhere" });
  const hidden = (more) => hiddenPaths(callOf("npm test"), rulesFor("plan", more), disk);
  const added = (config) => hidden({ config }).filter((path) => !hidden().includes(path));
  assert.deepEqual(added(config), ["/project/a/b/c.pem", "/project/conf/a/key", "/home/user/vault"]);
  assert.deepEqual(
    hiddenPaths(callOf("git add ."), rulesFor("auto", { config }), disk).filter((path) => path.startsWith("/project")),
    [],
  );
  assert.equal(judge("code", "rg x ~/vault/..", { config }), "block");
  assert.deepEqual(added("secret_paths: '**/key'"), ["/project/conf/a/key", "/project/conf/a/b/key"]);
});

Deno.test("a secret that is a link into dotfiles is still a secret", () => {
  const disk = diskOf(["/home/user/dots/aws/credentials", "/home/user/dots/env", "/home/user/dots/vimrc"], {
    "/home/user/.aws": "/home/user/dots/aws",
    "/project/.env": "/home/user/dots/env",
  });
  const verdict = (call) => judge("code", withSecretNames(callOf(call, disk), SITE, disk));
  const calls = [
    "cat ~/.aws/credentials",
    "cat .env",
    reading("read", { path: "/home/user/dots/env" }),
    "cat ~/dots/vimrc",
  ];
  assert.deepEqual(calls.map(verdict), ["block", "block", "block", "allow"]);
});

Deno.test("a file of grants that is damaged, or is another project's, grants nothing", () => {
  const grants = [{ kind: "command", words: ["git", "push"], mode: "code" }];
  const text = writeGrants(grants, "/project");
  assert.deepEqual([
    readGrants(text, "/project"),
    readGrants(text, "/other"),
    readGrants(text.slice(0, -9), "/project"),
  ], [grants, [], []]);
});

Deno.test("the grep tool's result loses its lines from secrets", () => {
  const result = "a.ts:1: see .env:2: here\nweb/.env.local:1: K=1\nweb/.env.local-2- L=2\nc.pem:9: x";
  const screen = (mode, call, more) => withoutSecrets(call, result, rulesFor(mode, { config, ...more }), {});
  assert.equal(
    screen("code", reading("grep", {})),
    "a.ts:1: see .env:2: here\n[Matches in web/.env.local, c.pem are left out, as they may be credentials.]",
  );
  assert.deepEqual([screen("yolo", reading("grep", {})), screen("code", reading("read", { path: "a" }))], [
    result,
    result,
  ]);
  assert.equal(
    withoutSecrets(reading("grep", { path: ".env" }), ".env:1: K=1", rulesFor("code"), {}),
    ".env:1: K=1",
    "the user allowed this call",
  );
});

Deno.test("the jail is named for missing credentials only if the command failed for them", () => {
  const isNamed = ([output, failed]) => jailNote({ discarded: [], kind: "contained" }, { output, failed }, true) !== "";
  const named = [["HTTP 401", true], ["Authentication failed", true], ["Device or resource busy", false]];
  assert.deepEqual([...named, ["duration_ms 401.5", true], ["ok 1 - authenticates", false]].filter(isNamed), named);
});
