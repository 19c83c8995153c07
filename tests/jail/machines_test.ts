/** Jails on machines unlike this one, each made in a mount namespace, and hosts that end badly. */
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { lacking, test, until } from "../support/machine.ts";
import { AS_NOBODY, CONTAINED, DISCARD, hostWords, IS_ROOT, NOBODY, onBoth, READ, TRIAL } from "./place.ts";

const NOT_ROOT = !IS_ROOT && "needs root";
const MACHINE = ["bwrap", "--dev-bind", "/", "/"];
const which = (name) => execFileSync("sh", ["-c", 'command -v "$1"', "sh", name], { encoding: "utf8" }).trim();
const outputs = ({ results }) => results.map(({ out, err }) => out + err);

function giveAway(place) {
  fs.chmodSync(place.base, 0o755);
  execFileSync("chown", ["-R", `${NOBODY}:${NOBODY}`, place.base]);
}

const OTHERS_CAN_RUN = IS_ROOT &&
  spawnSync(
      "setpriv",
      [...AS_NOBODY.slice(1), "sh", "-c", 'test -r "$1" -a -x "$2" && bwrap --ro-bind / / true', "sh"]
        .concat(import.meta.filename, Deno.execPath()),
    ).status === 0;
const NO_OTHER_USER = NOT_ROOT || (!OTHERS_CAN_RUN && "needs a checkout and a bubblewrap that other users can use");

test("every confinement holds for a user who is not root", lacking(["linux", "jail"]) || NO_OTHER_USER, () => {
  const home = fs.mkdtempSync("/tmp/jail-user-");
  try {
    fs.chownSync(home, NOBODY, NOBODY);
    const file = join(import.meta.dirname, "confinements_test.ts");
    const { status, stdout } = spawnSync("setpriv", [
      ...AS_NOBODY.slice(1),
      Deno.execPath(),
      "test",
      "-A",
      "--no-check",
      file,
    ], {
      cwd: import.meta.dirname,
      env: { ...process.env, HOME: home, TMPDIR: home, DENO_DIR: home },
      encoding: "utf8",
    });
    assert.equal(status, 0, stdout);
  } finally {
    fs.rmSync(home, { recursive: true, force: true });
  }
});

onBoth("a jail holds under a masked /proc", (place) => {
  giveAway(place);
  const masked = [...MACHINE, "--ro-bind", "/dev/null", "/proc/version", ...AS_NOBODY];
  assert.notEqual(
    spawnSync("bwrap", [...masked.slice(1), ...MACHINE, "--unshare-pid", "--proc", "/proc", "true"]).status,
    0,
  );
  const runs = [DISCARD, READ, TRIAL, CONTAINED].map((each) => [each, "node -p 1; (echo x >> src/a.txt) 2>/dev/null"]);
  const found = place.drive(masked, { runs });
  assert.deepEqual([found.jail.kind, found.nests, outputs(found)], ["overlay", true, ["1", "1", "1", "1"]]);
  assert.equal(place.read("src/a.txt"), "a\nx\n");
}, NO_OTHER_USER);

onBoth("an overlay is had where unshare is denied, and where home has a mount in it", (place) => {
  place.write(join(place.base, "bin/unshare"), "#!/bin/sh\nexit 1\n");
  fs.chmodSync(join(place.base, "bin/unshare"), 0o755);
  for (const name of [".cache", "mounted"]) fs.mkdirSync(join(place.home, name));
  giveAway(place);
  const runs = [[DISCARD, "echo x > src/a.txt; echo warm > ~/.cache/x; id -u"], [DISCARD, "cat src/a.txt ~/.cache/x"]];
  const found = place.drive([...MACHINE, "--tmpfs", join(place.home, "mounted"), ...AS_NOBODY], { runs }, {
    PATH: `${place.base}/bin:${process.env.PATH}`,
  });
  assert.deepEqual([found.jail.kind, found.nests, outputs(found)], ["overlay", true, [`${NOBODY}`, "a\nwarm"]]);
  assert.deepEqual(fs.readdirSync(join(place.home, ".cache")), []);
}, NO_OTHER_USER);

onBoth("programs that fnm and NixOS put under /run are found", (place) => {
  const [fnm, nix] = [join(place.home, "fnm/installation"), join(place.base, "store/system")];
  for (const [path, word] of [[`${fnm}/lib/cli`, "fnm"], [`${nix}/sw/bin/tool`, "nix"]]) {
    place.write(path, `#!/bin/sh\necho ${word}\n`);
    fs.chmodSync(path, 0o755);
  }
  fs.mkdirSync(`${fnm}/bin`);
  fs.symlinkSync("../lib/cli", `${fnm}/bin/cli`);
  const shell = "/run/user/7/fnm_multishells/1_2";
  const run = [
    "--tmpfs",
    "/run",
    "--dir",
    "/run/other",
    "--symlink",
    fnm,
    shell,
    "--symlink",
    nix,
    "/run/current-system",
  ];
  const found = place.drive([...MACHINE, ...run], { runs: [[DISCARD, "cli; tool; ls /run"]] }, {
    PATH: `${shell}/bin:/run/current-system/sw/bin:${process.env.PATH}`,
  });
  assert.deepEqual(outputs(found), ["fnm\nnix\ncurrent-system\nuser"]);
}, NOT_ROOT);

onBoth("a project with a mount in it is read-only, and has no trial", (place) => {
  place.write("ignored/x", "");
  const found = place.drive([...MACHINE, "--tmpfs", place.path("ignored")], {
    runs: [DISCARD, READ].map((each) => [each, "echo x > src/a.txt"]),
  });
  assert.deepEqual([found.jail.kind, found.trial], ["read-only", false]);
  for (const text of outputs(found)) assert.match(text, /Read-only file system/);
}, NOT_ROOT);

onBoth("where AppArmor denies user namespaces, the remedy is named", (place) => {
  const bwrap = join(place.base, "bin/bwrap");
  place.write(bwrap, "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1\n");
  fs.chmodSync(bwrap, 0o755);
  place.write(join(place.base, "kernel/apparmor_restrict_unprivileged_userns"), "1\n");
  const ubuntu = [which("bwrap"), ...MACHINE.slice(1), "--ro-bind", join(place.base, "kernel"), "/proc/sys/kernel"];
  const { jail } = place.drive(ubuntu, {}, { PATH: `${place.base}/bin:${process.env.PATH}` });
  assert.match(jail.why, /uid map: Permission denied.*Ubuntu 24\.04.*bin\/bwrap" flags.*sudo apparmor_parser -r/);
  assert.deepEqual(fs.readdirSync(place.temp), []);
}, NOT_ROOT);

onBoth("no stage outlives a host that is ended or killed", async (place) => {
  const [program, ...args] = hostWords({
    site: place.site,
    runs: [[DISCARD, "mkdir -m 0 ~/.cache"]],
    staysOpen: DISCARD,
  });
  for (const signal of ["SIGTERM", "SIGINT", "SIGKILL"]) {
    const host = spawn(program, args, {
      cwd: place.root,
      stdio: ["ignore", "pipe", "inherit"],
      env: { ...process.env, ...place.env, DENO_DIR: join(place.base, "deno") },
    });
    await once(host.stdout, "data");
    assert.equal(fs.readdirSync(place.temp).length, 1);
    host.kill(signal);
    assert.equal((await once(host, "exit"))[1], signal);
    await until(() => fs.readdirSync(place.temp).length === 0, undefined, 5000);
  }
});

onBoth("a probe clears the stages of dead hosts, and no others", async (place) => {
  const namespace = fs.readlinkSync("/proc/self/ns/pid").replace(/\D/g, "");
  const [dead, alive] = [spawnSync("true").pid, process.pid].map((pid) => `pi-gearbox-jail-${namespace}-${pid}-abcdef`);
  for (const name of [dead, alive]) place.write(join(place.temp, name, "work/x"), "");
  fs.chmodSync(join(place.temp, dead, "work"), 0);
  await place.ok(READ, "true");
  place.probed.dispose();
  assert.deepEqual(fs.readdirSync(place.temp), [alive]);
});
