/** Every way of installing, from a copy of the checkout, each followed by a plan that blocks an edit and a loop that passes. */
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { BUILTIN_CONFIG } from "../../mod.ts";
import { stage } from "../../tools/jsr.js";
import { EVERY_HOST, NODE, OLD, ROOT, until } from "../support/machine.ts";
import { bash, checkpoint, save, say, write } from "../support/model.ts";
import { BROKEN, FIXED, onHosts } from "../support/scratch.ts";

const sh = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" }).trim();
const npmSetting = (name) => sh(ROOT, "npm", "config", "get", name);

/** The files of the checkout as they are now, with nothing built. */
function copySource(scratch) {
  const copy = join(scratch.base, "served/team/pi-gearbox.git");
  const ignored = /\/(\.git|node_modules|dist|types|coverage)$/;
  for (const name of fs.readdirSync(ROOT)) {
    if (!ignored.test(`/${name}`)) fs.cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  }
  return copy;
}

function pack(scratch) {
  const copy = copySource(scratch);
  fs.symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"));
  return join(copy, sh(copy, "npm", "pack", "--silent").split("\n").at(-1));
}

/** Lets npm fetch as it does for this user, and keeps what it installs inside the scratch home. */
function useNpm(scratch, registry = npmSetting("registry")) {
  const network = Object.entries(process.env).filter(([name]) =>
    /^(https?_proxy|no_proxy|node_extra_ca_certs|npm_config_cafile)$/i.test(name)
  );
  Object.assign(scratch.env, Object.fromEntries(network), {
    npm_config_registry: registry,
    npm_config_userconfig: npmSetting("userconfig"),
    npm_config_cache: npmSetting("cache"),
    npm_config_prefix: join(scratch.home, "npm"),
    npm_config_audit: "false",
  });
}

async function installs(scratch, ...args) {
  const { code, stdout, stderr } = await scratch.run(["install", ...args], { load: false, env: { PI_OFFLINE: "" } });
  assert.equal(code, 0, stdout + stderr);
  const pi = await scratch.start(scratch.host.isNew ? ["--approve"] : [], { load: false });
  const { commands } = await pi.send({ type: "get_commands" });
  const names = ["run-loop", "design-loop", "skill:plan-build", "skill:loop-designer"];
  assert.deepEqual(names.filter((name) => !commands.some((command) => command.name === name)), []);
  await pi.say("plan: fix add", write("src/add.js", FIXED), say("A plan."));
  assert.deepEqual([pi.results[0].failed, scratch.read("src/add.js")], [true, BROKEN]);
  await pi.say("/build");
  await pi.say('/run-loop --check "node --test" fix it', save(), write("src/add.js", FIXED), checkpoint("done"));
  await pi.sees(/Loop 1 done: the check passes/);
}

for (const flags of [[], ["-l"]]) {
  onHosts(`pi install ${flags} of a local folder`, {}, async (scratch) => {
    const copy = copySource(scratch);
    sh(copy, "npm", "ci", "--omit=dev", "--no-audit");
    await installs(scratch, copy, ...flags);
  });
}

async function installFromGit(scratch) {
  const copy = copySource(scratch);
  sh(copy, "git", "init", "-q");
  sh(copy, "git", "add", "-A");
  sh(copy, "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Release");
  const probe = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const { port } = probe.addr;
  probe.close();
  const args = [
    "--listen=127.0.0.1",
    `--port=${port}`,
    "--export-all",
    "--verbose",
    `--base-path=${scratch.base}/served`,
  ];
  const daemon = spawn(join(sh(ROOT, "git", "--exec-path"), "git-daemon"), args);
  try {
    let log = "";
    daemon.stderr.on("data", (text) => log += text);
    await until(() => log.includes("Ready"));
    useNpm(scratch);
    await installs(scratch, `git:git://127.0.0.1:${port}/team/pi-gearbox.git`);
  } finally {
    daemon.kill();
  }
}

onHosts("pi install of a git URL", {}, installFromGit);

onHosts("pi install of a git URL with npm's scripts off", {}, async (scratch) => {
  scratch.env.npm_config_ignore_scripts = "true";
  await installFromGit(scratch);
});

onHosts(
  "a package that is not built builds itself, or keeps Pi from starting",
  { hosts: EVERY_HOST },
  async (scratch, model) => {
    const copy = copySource(scratch);
    assert.equal((await scratch.run(["install", copy], { load: false })).code, 0);
    const plan = () => scratch.run(["-p", "plan: fix add"], { load: false });
    model.plays(write("src/add.js", FIXED), say("A plan."));
    const refused = await plan();
    assert.match(refused.stderr, /pi-gearbox has not been built.*esbuild.*npm install --omit=dev/);
    assert.deepEqual([refused.code, model.requests.length], [1, 0]);

    fs.symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"));
    assert.equal((await plan()).code, 0);
    assert.match(model.text(), /Blocked in plan mode/);
    assert.equal(scratch.read("src/add.js"), BROKEN);
    const { commands } = await (await scratch.start([], { load: false })).send({ type: "get_commands" });
    assert.equal(commands.find(({ name }) => name === "plan").sourceInfo.path, join(copy, "dist/pi-gearbox.js"));
  },
);

onHosts(
  "the tree for JSR has no text imports, and gives the same modes and the runtime",
  { hosts: [OLD] },
  (scratch) => {
    const tree = join(scratch.base, "jsr");
    stage(tree);
    const use = scratch.write(
      join(tree, "use.ts"),
      `import { BUILTIN_CONFIG } from "@pi-gearbox/core";
    import { Runtime } from "@pi-gearbox/core/runtime";
    console.log(JSON.stringify([typeof Runtime, BUILTIN_CONFIG]));`,
    );
    const { modules } = JSON.parse(sh(tree, Deno.execPath(), "info", "--json", use));
    const files = modules.map(({ specifier }) => specifier).filter((url) =>
      url.startsWith(`file://${tree}/`) && !url.includes("/node_modules/")
    );
    assert.ok(files.length > 100);
    assert.deepEqual(files.filter((url) => !url.endsWith(".ts")), []);
    assert.equal(sh(tree, Deno.execPath(), "run", "-A", use), JSON.stringify(["function", BUILTIN_CONFIG]));
  },
);

onHosts("pi install of what npm pack makes, from a registry on loopback", {}, async (scratch) => {
  const tarball = fs.readFileSync(pack(scratch));
  const manifest = JSON.parse(fs.readFileSync(join(ROOT, "package.json"), "utf8"));
  const upstream = npmSetting("registry").replace(/\/$/, "");
  await using registry = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
    const { pathname, origin } = new URL(url);
    const dist = {
      tarball: `${origin}/pi-gearbox.tgz`,
      integrity: `sha512-${createHash("sha512").update(tarball).digest("base64")}`,
    };
    const versions = { [manifest.version]: { ...manifest, dist } };
    if (pathname === "/pi-gearbox") {
      return Response.json({ name: manifest.name, "dist-tags": { latest: manifest.version }, versions });
    }
    return pathname === "/pi-gearbox.tgz" ? new Response(tarball) : Response.redirect(upstream + pathname);
  });
  useNpm(scratch, `http://127.0.0.1:${registry.addr.port}/`);
  await installs(scratch, "npm:pi-gearbox");
});

onHosts(
  "the npm package gives Node programs the core and the runtime, with types, and carries its notices",
  { hosts: [OLD] },
  (scratch) => {
    sh(scratch.dir, "npm", "install", "--no-audit", pack(scratch));
    scratch.write(
      "use.ts",
      `import { classifyCommand, type CommandEffect } from "pi-gearbox";
    import { Runtime } from "pi-gearbox/runtime";
    const agent = { prompt() {}, abort() {}, tools: () => [] };
    const runtime = new Runtime({ cwd: ".", flag: "plan", agent, ui: { notify() {}, print() {} }, store: { append() {}, history: () => [] } });
    await runtime.start();
    console.log((await runtime.admit("1", "bash", { command: "touch a" })).allowed);
    const { effect } = classifyCommand("git push", { cwd: "/a", home: "/b", tempDir: "/tmp" });
    const typed: CommandEffect | "unparsed" = effect;
    // @ts-expect-error: the types are real, not any
    const wrong: number = effect;
    console.log(typed);`,
    );
    const tsc = [join(ROOT, "node_modules/typescript/bin/tsc"), "use.ts", "--strict", "--module", "nodenext"];
    assert.equal(spawnSync(NODE, tsc, { cwd: scratch.dir, encoding: "utf8" }).stdout, "");
    assert.equal(sh(scratch.dir, NODE, "use.js"), "false\ndestroy");
    assert.match(
      scratch.read("node_modules/pi-gearbox/dist/THIRD_PARTY_LICENSES.txt"),
      /unbash[^]*js-yaml[^]*picomatch/,
    );
    assert.match(scratch.read("node_modules/pi-gearbox/CHANGELOG.md"), /^## \[/m);
    assert.ok(JSON.parse(scratch.read("node_modules/pi-gearbox/dist/config.schema.json")).properties.default_mode);
  },
);

onHosts("a link to the bundle loads, and an edit of a built-in mode is picked up", {}, async (scratch) => {
  const copy = join(scratch.base, "package");
  for (const name of ["modes", "dist", "package.json"]) {
    fs.cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  }
  fs.mkdirSync(join(scratch.home, ".pi/agent/extensions"));
  fs.symlinkSync(join(copy, "dist/pi-gearbox.js"), join(scratch.home, ".pi/agent/extensions/modes.js"));
  const pi = await scratch.start(["--agent-mode", "plan"], { load: false });
  scratch.write(join(copy, "modes/plan.md"), scratch.read(join(copy, "modes/plan.md")).replace("PLAN MODE", "MY PLAN"));
  await pi.say("/mode reload");
  assert.equal(pi.status, "MY PLAN");
  assert.deepEqual((await pi.tries(bash("ls"), write("a.txt"))).map(({ failed }) => failed), [false, true]);
});
