/** What each confinement opens, hides and throws away on a made-up machine, and how a jail is built from that. */
import assert from "node:assert/strict";
import { controlsNamedIn, isOnlySetUp, runsNoScript, setsUpBranches } from "../../core/guard/jail_git.ts";
import { callOf } from "../support/verdicts.ts";
import { lastingFolders } from "../../core/guard/jail_caches.ts";
import { cacheCandidates, cacheFolders, fateOf } from "../../core/guard/jail_caches.ts";
import { layoutOf } from "../../core/guard/jail_layout.ts";
import { bubblewrap } from "../../core/guard/jail_linux.ts";
import { sandboxExec, sandboxProfile } from "../../core/guard/jail_macos.ts";
import * as recipes from "../../core/guard/jail_recipes.ts";
import { isWithin } from "../../core/util/path.ts";

const SITE = { cwd: "/p", home: "/h", tempDirs: ["/tmp"], project: ["/p"], inGit: true, protectedPaths: ["/p/.git"] };
const STAGE = {
  folder: "/tmp/s",
  empty: "/tmp/s/empty",
  temp: "/tmp/s/temp",
  home: "/tmp/s/views/home",
  changes: "/tmp/s/changes",
  warm: "/tmp/s/warm",
};
const PLAIN = { stageIn: "/tmp" };
const OVERLAY = { ...PLAIN, mounter: "bubblewrap", overlaysHome: true };
const [DISCARD, READ, CONTAINED, TRIAL] = ["discard", "read", "contained", "trial"].map((kind) => ({ kind }));

/** `files` are separated by spaces, and an empty folder ends in a slash. */
function machineOf({ files = "", links = {}, mounts = [], sockets = [], relative = [], gitDirs = [], ...rest } = {}) {
  const all = `/p/ /h/ /tmp/ ${files}`.trim().split(/\s+/);
  const realPath = (path) => {
    const link = Object.keys(links).find((each) => isWithin(path, each));
    return link ? realPath(links[link] + path.slice(link.length)) : path;
  };
  const under = (path) => all.filter((each) => each.startsWith(`${realPath(path)}/`));
  const list = (path) => under(path).map((each) => each.slice(realPath(path).length + 1).split("/")[0]);
  return {
    disk: {
      realPath,
      isDirectory: (path) => under(path).length > 0,
      list: (path) => [...new Set(list(path))].filter(Boolean),
    },
    exists: (path) => all.includes(realPath(path)) || under(path).length > 0,
    mounts: () => mounts,
    sockets: (thorough) => thorough ? [...sockets, ...relative] : sockets,
    gitDirs: () => gitDirs,
    ignored: [],
    gitControls: [],
    env: {},
    asRoot: false,
    onMac: false,
    ...rest,
  };
}

function layout(confinement, { site, recipe = OVERLAY, ...machine } = {}) {
  return layoutOf({ ...SITE, ...site }, recipe, confinement, STAGE, machineOf(machine));
}

const named = ({ type, path, source }) => `${type} ${path}${source ? ` = ${source}` : ""}`;

/** The mounts that a machine has more than the plainest one. */
function added(confinement, given) {
  const usual = layout({ ...confinement, hidden: [], writable: [] }, { recipe: given.recipe }).mounts.map(named);
  return layout(confinement, given).mounts.map(named).filter((each) => !usual.includes(each)).sort();
}

Deno.test("each confinement's mounts on the plainest machine", () => {
  const [home, project] = [{ type: "overlay", path: "/h", lower: STAGE.home }, {
    type: "overlay",
    path: "/p",
    lower: "/p",
  }];
  const temp = [{ type: "write", path: "/tmp" }, { type: "blank", path: "/tmp/s" }];
  const staged = { ...project, upper: "/tmp/s/changes/p" };
  assert.deepEqual(layout(DISCARD).mounts, [staged, { ...home, upper: "/tmp/s/warm/h" }, ...temp]);
  assert.deepEqual(layout(READ).mounts, [{ type: "read", path: "/p" }, { ...home, upper: undefined }, ...temp]);
  assert.deepEqual(layout(CONTAINED).mounts.map(named), ["read /h", "write /p", "write /tmp", "blank /tmp/s"]);
  assert.deepEqual(layout(TRIAL).mounts, [
    staged,
    { type: "blank", path: "/tmp/s/views" },
    { type: "view", path: STAGE.home, source: "/h" },
  ]);
  assert.deepEqual([layout(DISCARD).env, layout(READ).env, layout(TRIAL).env], [{}, {}, {}]);
  assert.throws(() => layout(TRIAL, { recipe: PLAIN }), /needs an overlay/);
});

Deno.test("home and the caches get overlays where they can, and are otherwise written", () => {
  const files = "/h/.cache/ /h/.npm/ /h/.config/ /data/go/ /data/x/y/ /tmp/uv/";
  const env = { GOCACHE: "/data/go", XDG_CACHE_HOME: "/data/x", PIP_CACHE_DIR: "/data/x/y", UV_CACHE_DIR: "/tmp/uv" };
  assert.deepEqual(added(DISCARD, { files, env }), ["overlay /data/go", "overlay /data/x"]);
  assert.equal(layout(READ, { files, env }).mounts.find(({ path }) => path === "/data/go").lower, "/data/go");
  const mounts = ["/", "/h", "/h/.npm/mounted"];
  assert.deepEqual(added(DISCARD, { files, mounts }), ["overlay /h/.cache", "overlay /h/.config", "read /h"]);
  assert.deepEqual(added(DISCARD, { files, mounts: ["/", "/h"] }), []);
  assert.deepEqual(added(DISCARD, { files, recipe: PLAIN, ignored: ["/p/target"] }), [
    "write /h/.cache",
    "write /h/.npm",
    "write /p/target",
  ]);
  assert.deepEqual(layout(DISCARD, { recipe: PLAIN }).mounts.slice(0, 2).map(named), ["read /p", "read /h"]);
  const inProject = { site: { home: "/p/h" }, files: "/p/h/" };
  assert.deepEqual([added(DISCARD, inProject), added(READ, inProject)], [["read /p/h"], ["overlay /p/h"]]);
  assert.deepEqual(added(DISCARD, { site: { project: ["/p", "/g"] }, files: "/g/" }), ["overlay /g"]);
  assert.deepEqual(added(READ, { site: { project: ["/"] } }), []);
});

Deno.test("what is held inside the temp directory cannot be moved away", () => {
  const site = { project: ["/tmp/a/b/p"], protectedPaths: ["/tmp/c/modes", "/tmp/absent", "/h/modes"] };
  assert.deepEqual(added(READ, { site, files: "/tmp/a/b/p/ /tmp/c/modes/ /h/modes/" }), [
    "pin /tmp/a",
    "pin /tmp/a/b",
    "pin /tmp/c",
    "read /tmp/a/b/p",
    "read /tmp/c/modes",
  ]);
  assert.ok(added(READ, { site, onMac: true }).includes("read /tmp/absent"));
  assert.deepEqual(added(READ, { site: { project: ["/h/a/p"] } }), ["read /h/a/p"]);
});

Deno.test("a temp directory in the project is replaced, unless git ignores it", () => {
  const site = { tempDirs: ["/p/tmp"] };
  for (const confinement of [DISCARD, READ]) {
    assert.deepEqual(added(confinement, { site }), ["write /tmp/s/temp"]);
    assert.deepEqual(layout(confinement, { site }).env, { TMPDIR: "/tmp/s/temp" });
    assert.deepEqual(added(confinement, { site, ignored: ["/p/tmp"] }), ["write /p/tmp"]);
    assert.deepEqual(layout(confinement, { site, ignored: ["/p/tmp"] }).env, {});
  }
});

Deno.test("discard covers the sockets that it would reach, and the others bring back those cut off", () => {
  const given = { sockets: ["/tmp/a", "/run/a", "/dev/log", "/var/a", "/h/a", "/p/a"], relative: ["/h/r", "/var/r"] };
  assert.deepEqual(added(DISCARD, given), ["mute /tmp/a", "mute /var/a", "mute /var/r"]);
  assert.deepEqual(added(DISCARD, { sockets: ["/h/a"], recipe: PLAIN }), ["mute /h/a"]);
  assert.deepEqual([READ, CONTAINED, TRIAL].map((each) => added(each, given)), [["read /h/a"], [], ["read /p/a"]]);
});

Deno.test("discard keeps of /run only what programs need", () => {
  const PATH =
    "/usr/bin:/run/user/7/fnm/1/bin:/run/current-system/sw/bin:/run/wrappers/bin/:/run/absent:/run/a/bin:/run/a";
  const given = {
    files: "/usr/bin/ /h/node/bin/ /nix/system/sw/bin/ /run/wrappers/1/ /run/a/bin/ /run/resolve/conf",
    links: {
      "/run/user/7/fnm/1": "/h/node",
      "/run/current-system": "/nix/system",
      "/run/wrappers/bin": "/run/wrappers/1",
      "/etc/resolv.conf": "/run/resolve/conf",
    },
    env: { PATH },
  };
  assert.deepEqual(added(DISCARD, given), [
    "link /run/current-system = /nix/system",
    "link /run/user/7/fnm/1 = /h/node",
    "link /run/wrappers/bin = /run/wrappers/1",
    "read /run/a",
    "read /run/resolve/conf",
    "read /run/wrappers/1",
  ]);
  assert.deepEqual(added(READ, given), []);
});

Deno.test("devices to compute with are lent, and ssh is spared files that it would refuse", () => {
  const files = "/dev/nvidia0 /dev/sda /etc/ssh/ssh_config.d/a.conf";
  const ssh = "blank /etc/ssh/ssh_config.d";
  assert.deepEqual([DISCARD, READ, TRIAL].map((each) => added(each, { files })), [[], [ssh, "device /dev/nvidia0"], [
    ssh,
  ]]);
  assert.deepEqual(added(CONTAINED, { files, asRoot: true }), ["device /dev/nvidia0"]);
  assert.deepEqual(added(READ, { files, onMac: true }), []);
  assert.ok(!layout(READ).mounts.map(named).includes(ssh));
});

Deno.test("hidden paths are covered where they lead, with all in them but the project and the ssh agent", () => {
  const given = { files: "/h/.ssh/id /h/.ssh/agent /h/token /d/aws/ /h/.cache/", links: { "/h/.aws": "/d/aws" } };
  const hidden = ["/h/.ssh", "/h/.ssh/id", "/h/token", "/h/.aws", "/h/absent", "/h/.cache"];
  const covered = [
    "hidden file /h/token = /tmp/s/empty",
    ...["/d/aws", "/h/.cache", "/h/.ssh"].map((path) => `hidden folder ${path}`),
  ];
  for (const each of [DISCARD, READ, CONTAINED, TRIAL]) assert.deepEqual(added({ ...each, hidden }, given), covered);
  const withAgent = (each, SSH_AUTH_SOCK) => added({ ...each, hidden }, { ...given, env: { SSH_AUTH_SOCK } }).slice(4);
  assert.deepEqual([withAgent(READ, "/h/.ssh/agent"), withAgent(DISCARD, "/h/.ssh/agent")], [
    ["read /h/.ssh/agent"],
    [],
  ]);
  assert.deepEqual([withAgent(READ, "/h/.ssh/gone"), withAgent(READ, "/tmp")], [[], []]);
  assert.deepEqual(added({ ...READ, hidden: ["/h"] }, { site: { project: ["/h/p"] } }), [
    "hidden folder /h",
    "read /h/p",
  ]);
  const site = { project: ["/p"], protectedPaths: ["/p/modes"] };
  assert.deepEqual(added({ ...CONTAINED, hidden: ["/p"] }, { site, files: "/p/modes/" }), ["hidden folder /p"]);
  assert.deepEqual(added({ ...CONTAINED, hidden: ["/p/a/b"] }, { files: "/p/a/b/" }), [
    "hidden folder /p/a/b",
    "pin /p/a",
  ]);
});

Deno.test("contained opens the folders in which writes last, short of protected paths", () => {
  const given = { files: "/data/cache/ /extra/ /h/own/x/", links: { "/h/.cache": "/data/cache" } };
  const site = { protectedPaths: ["/h/own", "/h/absent"] };
  const confinement = { ...CONTAINED, writable: ["/extra", "/absent", "/h/own/x"] };
  assert.deepEqual(added(confinement, { ...given, site }), ["write /data/cache", "write /extra"]);
  assert.deepEqual(layout(confinement, { ...given, site }).unheld, []);
  assert.ok(added(confinement, { ...given, onMac: true }).includes("write /absent"));
  assert.deepEqual(added(CONTAINED, { site: { home: "/p/h" } }), []);
  assert.deepEqual(added(CONTAINED, { site: { home: "/tmp/h" } }), ["read /tmp/h"]);
});

Deno.test("contained mounts the protected paths that exist, and leaves the others to be put back", () => {
  const names = ["modes", "absent", "link", "out", "dangling", "logs"];
  const given = {
    site: { protectedPaths: names.map((name) => `/p/.host/${name}`), logs: ["/p/.host/logs/today", "/h/log"] },
    files: "/p/.host/modes/ /p/real /h/real",
    links: { "/p/.host/link": "/p/real", "/p/.host/out": "/h/real", "/p/.host/dangling": "/p/none" },
  };
  assert.deepEqual(added(CONTAINED, given), ["pin /p/.host", "read /p/.host/modes", "read /p/real"]);
  assert.deepEqual(layout(CONTAINED, given).unheld, names.slice(1, -1).map((name) => `/p/.host/${name}`));
});

Deno.test("git's config is open only to a line that sets up a branch or a remote, and runs no script", () => {
  const opening =
    "git checkout topic¦git switch -c a origin/a && git log¦git branch -m b; touch a¦git -C . remote add a ../a¦git worktree add b¦git worktree add /tmp/b¦git pull"
      .split("¦");
  const closed = [
    ..."git branch -a¦git commit -m a¦git config user.name a¦git remote set-url a b¦hg branch a¦git switch a && npm test"
      .split("¦"),
    ..."git switch a && npm ci¦git -c core.pager=x switch a¦git switch a && npx prettier --write a¦git worktree remove a¦git remote rename a b¦git stash branch a"
      .split("¦"),
  ];
  assert.deepEqual([...opening, ...closed].filter((line) => setsUpBranches(callOf(line).command)), opening);

  const given = { files: "/p/.git/HEAD /p/.git/config /p/.git/hooks/ /p/.git/modules/a/HEAD", gitDirs: ["/p/.git"] };
  const open = { ...CONTAINED, opensConfig: true };
  assert.deepEqual(added(open, given), ["pin /p/.git", "read /p/.git/hooks"]);
  assert.deepEqual([layout(open, given).configs, layout(CONTAINED, given).configs], [["/p/.git/config"], []]);
  assert.ok(layout(open, given).unheld.includes("/p/.git/modules/a/config"));
});

Deno.test("contained closes the hooks and config files that git's config names", () => {
  const listing = [
    "file:/h/.gitconfig¦includeif.gitdir:/p/.path\n~/work",
    "file:.git/config¦core.hookspath\n.husky/_",
    "file:.git/config¦user.name\ninclude.path",
    "file:.git/config¦include.path\n../shared.cfg¦",
  ].join("¦").replaceAll("¦", "\0");
  const gitControls = controlsNamedIn(listing, "/p", "/h");
  assert.deepEqual(gitControls.filter((path) => !path.includes("husky")), ["/h/work", "/p/shared.cfg"]);
  const given = { gitControls, files: "/p/.husky/_/pre-commit /p/.husky/_/notes /p/shared.cfg /h/work" };
  assert.deepEqual(added(CONTAINED, given), [
    "pin /p/.husky",
    "pin /p/.husky/_",
    "read /p/.husky/_/pre-commit",
    "read /p/shared.cfg",
  ]);
  assert.ok(layout(CONTAINED, given).unheld.includes("/p/.husky/_/pre-push"));
  assert.deepEqual(added({ ...CONTAINED, opensHooks: true }, given), []);
  const lines = [
    "git stash && git log | head",
    "git stash; touch a",
    "git stash; npm test",
    "git made-up",
    "git -c a=b stash",
  ];
  assert.deepEqual(lines.filter((line) => runsNoScript(callOf(line).command)), lines.slice(0, 2));
});

Deno.test("of git's config, only branches and new remotes may change", () => {
  const before = ["core.bare\nfalse", "remote.a.url\nx", "branch.a.remote\na"];
  const more = ["branch.b.merge\nb", "remote.b.c.url\nx", "remote.b.fetch\nx", "remote.b.tagopt\nx"];
  const refused = [
    "core.hookspath\nx",
    "remote.a.url\ny",
    "remote.a.fetch\nx",
    "remote.b.uploadpack\nx",
    "alias.branch.a\nx",
  ];
  assert.deepEqual([...more, ...refused].filter((entry) => isOnlySetUp(before, [...before, entry])), more);
  assert.deepEqual(before.map((gone) => isOnlySetUp(before, before.filter((entry) => entry !== gone))), [
    false,
    false,
    true,
  ]);
});

Deno.test("contained closes git's controls and packs, also a submodule's and a worktree's", () => {
  const inGit = (names) => names.split(" ").map((name) => `/p/.git/${name}`);
  const files = inGit(
    "HEAD config hooks/ objects/pack/a.pack objects/pack/a.idx objects/pack/a.keep objects/pack/.tmp-b.pack " +
      "modules/a/b/HEAD modules/a/b/config modules/a/b/refs/HEAD modules/a/b/modules/c/HEAD modules/loop/",
  ).join(" ");
  const given = { files, gitDirs: ["/p/.git"], links: { "/p/.git/modules/loop": "/p/.git" } };
  assert.deepEqual(added(CONTAINED, given), [
    "pin /p/.git",
    ...inGit("modules modules/a modules/a/b objects objects/pack").map((path) => `pin ${path}`),
    ...inGit("config hooks modules/a/b/config objects/pack/a.idx objects/pack/a.pack").map((path) => `read ${path}`),
  ]);
  const { unheld, objectFolders, gitDirs, env } = layout(CONTAINED, given);
  assert.deepEqual(
    unheld.filter((path) => !path.includes("modules")),
    inGit("config.worktree commondir objects/info/alternates"),
  );
  assert.deepEqual([objectFolders, gitDirs], [inGit("objects"), [
    "/p/.git",
    ...inGit("modules/a/b modules/a/b/modules/c"),
  ]]);
  assert.deepEqual(env, { GIT_CONFIG_PARAMETERS: "'gc.auto=0' 'maintenance.auto=false'" });
  assert.match(
    layout(CONTAINED, { env: { GIT_CONFIG_PARAMETERS: "'a.b=c'" } }).env.GIT_CONFIG_PARAMETERS,
    /^'a.b=c' 'gc/,
  );

  const tree = { files: "/p/.git /g/objects/ /g/worktrees/p/commondir", gitDirs: ["/g/worktrees/p", "/g"] };
  assert.deepEqual(added(CONTAINED, { ...tree, site: { project: ["/p", "/g"], protectedPaths: ["/g"] } }), [
    "pin /g/objects",
    "pin /g/worktrees",
    "pin /g/worktrees/p",
    "read /g/worktrees/p/commondir",
    "read /p/.git",
    "write /g",
  ]);
  assert.deepEqual(added(CONTAINED, tree), ["read /p/.git"], "a .git that leads elsewhere opens nothing");
  assert.deepEqual([layout(CONTAINED, tree).gitDirs, layout(CONTAINED).unheld], [[], []]);
});

Deno.test("caches are known by program and by variable, and only they stay warm", () => {
  const moved = (env) => cacheFolders({ ...SITE, project: ["/w/p"] }, env, () => false);
  assert.deepEqual(cacheFolders(SITE, {}, (program) => program === "cargo"), ["/h/.cargo/registry", "/h/.cargo/git"]);
  assert.deepEqual(moved({ GOPATH: "/a/:/b", XDG_CACHE_HOME: "/c" }), ["/c", "/a/pkg"]);
  for (const GOCACHE of ["off", "/h", "/w", "/w/p/cache"]) assert.deepEqual(moved({ GOCACHE }), []);

  const folders = lastingFolders({ ...SITE, project: ["/p", "/g"] }, ["/extra"], { GOCACHE: "/c" });
  assert.deepEqual(folders.filter((path) => !path.startsWith("/h/")), ["/p", "/g", "/tmp", "/c", "/extra"]);
  assert.deepEqual(["/h/.npm", "/h/.cargo", "/h/.cargo/bin"].map((path) => folders.includes(path)), [
    true,
    false,
    false,
  ]);

  const fates = [["/h/go/pkg", true], ["/h/go", true], ["/h/go/bin", true], ["/h/go/pkg", false]];
  assert.deepEqual(fates.map((each) => fateOf(...each, ["/h/.cache", "/h/go/pkg"])), ["keep", "enter", "drop", "drop"]);

  const { disk } = machineOf({ files: "/p/target/ /p/a/coverage/ /p/dist/ /h/x/", links: { "/p/.next": "/h/x" } });
  assert.deepEqual(cacheCandidates({ ...SITE, cwd: "/p/a" }, disk, false), ["/p/target", "/p/a/coverage"]);
  const onMac = cacheCandidates(SITE, disk, true);
  assert.deepEqual(["dist", "build", ".tox", ".next"].map((name) => onMac.includes(`/p/${name}`)), [
    true,
    true,
    true,
    false,
  ]);
});

Deno.test("recipes are tried from the best down, and none stages in the project", () => {
  assert.deepEqual(recipes.stagePlaces({ ...SITE, tempDirs: ["/t"], project: ["/"] }), ["/t", "/dev/shm", "/tmp"]);
  assert.deepEqual(recipes.stagePlaces({ ...SITE, tempDirs: ["/p/t"], project: ["/p", "/g"] }), ["/dev/shm", "/tmp"]);
  assert.deepEqual(recipes.plainRecipes("/tmp", false), [PLAIN, { ...PLAIN, keepsProc: true }]);
  assert.deepEqual(recipes.plainRecipes("/tmp", true), [PLAIN]);
  const tried = (help, mounts = ["/", "/p"]) =>
    recipes.overlayRecipes(SITE, { ...PLAIN, keepsProc: true }, { places: ["/t"], mounts, help }).map((each) =>
      Object.values(each).join(" ")
    );
  assert.deepEqual(tried("--overlay-src"), ["/t true bubblewrap true", "/t true bubblewrap false"]);
  assert.deepEqual(tried("").slice(0, 2), ["/t true unshare true", "/t true outer bubblewrap true"]);
  assert.deepEqual(tried("--overlay", ["/", "/p/mounted"]), []);
});

Deno.test("the lack of a jail comes with its remedy", () => {
  const why = (onMac, restricted) => recipes.whyFailed("/usr/bin/bwrap", "denied", { onMac, restricted });
  assert.equal(why(true, false), "/usr/bin/bwrap failed its probe (denied).");
  assert.match(why(false, false), /container may forbid\.$/);
  assert.ok(
    why(false, true).endsWith(
      `echo 'abi <abi/4.0>, profile bwrap "/usr/bin/bwrap" flags=(unconfined) { userns, }' | ` +
        "sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap",
    ),
  );
  assert.match(recipes.whyMissing(false), /apt install bubblewrap/);
  assert.match(recipes.whyMissing(true), /^sandbox-exec/);
});

Deno.test("a stage is stale when its process is dead, or cannot be seen and has long been idle", () => {
  const stale = (name, days) =>
    recipes.isStale(name, { namespace: "1", isAlive: (pid) => pid === 5, idle: () => days * 24 * 3600_000 });
  const of = (pid, namespace) => `${recipes.stagesPrefix({ pid, namespace })}aB3xyz`;
  assert.deepEqual([stale(of(5, "1"), 9), stale(of(6, "1"), 0)], [false, true]);
  assert.deepEqual([stale(of(6, "2"), 7), stale(of(5, "2"), 8), stale("pi-gearbox-other", 9)], [false, true, false]);
});

Deno.test("the arguments for bubblewrap", async (t) => {
  const machine = {
    files: "/h/.ssh/ /h/token /dev/kvm /nix/ /p/.git/objects/",
    links: { "/run/current-system": "/nix" },
    sockets: ["/var/s"],
    gitDirs: ["/p/.git"],
  };
  const [unshare, outer] = ["unshare", "outer bubblewrap"].map((mounter) => ({ ...OVERLAY, mounter }));
  const cases = [
    [{ ...DISCARD, hidden: ["/h/.ssh", "/h/token"] }, OVERLAY, 0],
    [{ ...DISCARD, network: true }, { ...PLAIN, keepsProc: true }, 7],
    [READ, { ...OVERLAY, keepsProc: true }, 0],
    [CONTAINED, OVERLAY, 0],
    [CONTAINED, unshare, 7],
    [TRIAL, OVERLAY, 0],
    [TRIAL, unshare, 0],
    [READ, unshare, 7],
    [DISCARD, outer, 7],
    [READ, outer, 0],
  ];
  const shown = cases.map(([confinement, recipe, uid]) => {
    const builder = { recipe, program: "bwrap", uid, gid: 8, folder: "/tmp/s/its own" };
    const { prefix, folders, links, table } = bubblewrap(layout(confinement, { ...machine, recipe }), builder);
    return [
      `# ${confinement.kind}, as ${uid}, with overlays by ${recipe.mounter ?? "nothing"}`,
      ...folders.map(({ path, like }) => `folder ${path}${like ? ` like ${like}` : ""}`),
      ...links.map(({ path, source }) => `link ${path} to ${source}`),
      ...table ? [`file ${table.path}:`, table.text.trim()] : [],
      prefix.join(" ").replace(/ (--(?!cap-add|[ug]id|\W)|bwrap)/g, "\n  $1"),
    ].join("\n");
  });
  await t.assertSnapshot(shown.join("\n\n"));
});

Deno.test("the profiles for macOS", async (t) => {
  const tempDirs = ["/private/var/folders/a/b/T", "/tmp"];
  const site = { ...SITE, tempDirs, project: ["/tmp/a/p"], protectedPaths: ["/tmp/a/p/.host/modes"] };
  const on = (confinement) =>
    layout(confinement, { site, recipe: PLAIN, onMac: true, files: "/h/.ssh/ /h/token", ignored: ["/tmp/a/p/dist"] });
  const profiles = [{ ...DISCARD, hidden: ["/h/.ssh", "/h/token"] }, { ...DISCARD, network: true }, READ, CONTAINED]
    .map(
      (each) => sandboxProfile(on(each), site).split("\n"),
    );
  const isCache = (line) => /^\(allow .*"\/h\/(?!\.cache)/.test(line);
  const [first, ...others] = profiles.map((lines) => lines.filter((line) => !isCache(line)));
  const differences = others.map((lines) => lines.filter((line) => !first.includes(line)));
  await t.assertSnapshot([first, ...differences].map((lines) => lines.join("\n")).join("\n\n"));
  assert.doesNotMatch(first.join("\n"), /outbound \(remote ip/, "localhost is the user's own");
  assert.equal(sandboxExec(on(READ), site, "sandbox-exec").length, 3);
  assert.match(
    sandboxExec(on(CONTAINED), site, "sandbox-exec").slice(3).join(" "),
    /^\/usr\/bin\/env GIT_CONFIG_PARAMETERS=/,
  );
});
