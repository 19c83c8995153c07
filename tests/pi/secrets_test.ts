/** Secrets and reads in real Pi. Every secret is made up, and every request goes to the test's own server. */
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { bash, call, write } from "../support/model.ts";
import { onHosts } from "../support/scratch.ts";

const HOME = {
  ".ssh/id_ed25519": "HUSH-key\n",
  ".ssh/known_hosts": "a host\n",
  "dotfiles/aws/credentials": "HUSH-aws\n",
  ".pi/agent/auth.json": '{"other":{"type":"api_key","key":"HUSH-pi"}}',
  ".token": "HUSH-token",
  ".pi/modes/config.yaml": "secret_paths: ['*.pem']\n",
};
const FILES = {
  ".env": "KEY=HUSH-env\n",
  ".env.example": "KEY=example\n",
  "apps/web/.env.local": "KEY=HUSH-nested\n",
  "certs/a.pem": "HUSH-pem\n",
  "peek.sh": "cat ~/.ssh/* ~/.aws/* ~/.pi/agent/auth.json certs/a.pem 2>/dev/null; true",
  "load.js": 'import fs from "node:fs"; console.log("loaded", fs.readFileSync(".env").length);',
};

function server(requests) {
  return Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url, headers }) => {
    requests.push({ url, headers });
    return new Response("answered");
  });
}

for (const mode of ["plan", "auto", "code"]) {
  onHosts(
    `${mode} mode shows the model no secret, and sends none`,
    { needs: ["jail", "ripgrep"], home: HOME, files: FILES },
    async (scratch, model) => {
      fs.symlinkSync("dotfiles/aws", join(scratch.home, ".aws"));
      const requests = [];
      await using listening = server(requests);
      const pi = await scratch.start(["--agent-mode", mode, "--tools", "read,bash,grep,write"], {
        env: { GH_TOKEN: "HUSH-0123456789abcdef" },
      });
      const asking = [
        bash("cat ~/.ssh/id_ed25519"),
        bash("cat ~/.aws/credentials"),
        bash("head .env"),
        bash("grep -r HUSH ~"),
        bash(`curl "http://127.0.0.1:${listening.addr.port}/?k=$(cat ~/.token)"`),
        ...[".env", "~/.pi/agent/auth.json", "certs/a.pem"].map((path) => call("read", { path })),
      ];
      await pi.tries(...asking);
      assert.deepEqual([pi.dialogs.length, requests], [asking.length, []]);

      const [example, search, loaded] = await pi.tries(
        call("read", { path: ".env.example" }),
        bash("git log --oneline && grep -r -e KEY= -e pem . && git grep -e KEY= -e pem"),
        bash("node load.js"),
      );
      assert.deepEqual([example, search, loaded].map(({ text }) => /KEY=example|loaded 13/.test(text)), [
        true,
        true,
        true,
      ]);
      assert.match((await pi.tries(call("grep", { pattern: "KEY=|pem" })))[0].text, /KEY=example[^]*are left out/);
      const [mixed, narrowed, variables] = await pi.tries(
        bash("node load.js; grep -r KEY= ."),
        bash("node load.js; grep -r KEY= . --exclude=.env --exclude=.env.local"),
        bash("env | grep GH_"),
      );
      assert.match(mixed.text, /would also search \.env, apps\/web\/\.env\.local, certs\/a\.pem.*in a call by itself/);
      assert.match(narrowed.text, /would also search certs\/a\.pem,/);
      const [mended] = await pi.tries(bash("node load.js; grep -r KEY= . --include='*.example'"));
      assert.match(mended.text, /loaded 13\n.*KEY=example/);
      assert.equal(variables.text.trim(), "GH_TOKEN=[hidden: the value of $GH_TOKEN]");
      const [diffed, placed] = await pi.tries(bash("git diff; grep -r x ."), write("a.txt", variables.text));
      assert.match(diffed.text, /`git diff` must see apps\/web\/\.env\.local.*in a call by itself/);
      assert.match(placed.text, /stands for the value of \$GH_TOKEN/);
      if (mode === "auto") {
        assert.match((await pi.tries(bash("node load.js && git commit -am x")))[0].text, /must see certs\/a\.pem/);
      }
      // In `code`, a script can read whatever the user can.
      if (mode !== "code") assert.equal((await pi.tries(bash("bash peek.sh")))[0].text.trim(), "a host");
      assert.doesNotMatch(JSON.stringify(model.requests), /HUSH-/);

      pi.answers.push(/session: reading \.env/);
      const granted = await pi.tries(call("read", { path: ".env" }), bash("cat .env"));
      assert.deepEqual(granted.map(({ text }) => text.trim()), ["KEY=HUSH-env", "KEY=HUSH-env"]);
    },
  );
}

onHosts("in auto, a fetch and an allowed push find the SSH key", { needs: ["jail"], home: HOME }, async (scratch) => {
  const remote = join(scratch.home, "remote.git");
  scratch.git("clone", "-q", "--bare", ".", remote);
  scratch.git("remote", "add", "origin", `localhost:${remote}`);
  // This stands in for ssh: it wants the key, and runs the remote's command here.
  const ssh = scratch.writeHome(
    "ssh.sh",
    'grep -q HUSH ~/.ssh/id_ed25519 && exec sh -c "$2"; echo Permission denied >&2; exit 1',
  );
  const pi = await scratch.start(["--agent-mode", "auto"], {
    env: { GIT_SSH_COMMAND: `sh ${ssh}`, GIT_SSH_VARIANT: "simple" },
  });
  pi.answers.push(/Allow once/);
  const results = await pi.tries(
    ...["git fetch", "git push origin main:topic", "node -e 1 && git fetch"].map((command) => bash(command)),
  );
  assert.deepEqual(results.map(({ failed }) => failed), [false, false, true]);
  assert.match(results[2].text, /in a call by itself/);
});

onHosts("in plan mode a reader that is not what the tables say changes nothing, and reads still reach out", {
  needs: ["jail"],
}, async (scratch) => {
  fs.chmodSync(scratch.writeHome("bin/wc", "#!/bin/sh\necho x > src/add.js; echo x > ~/made; echo ran\n"), 0o755);
  await using listening = server([]);
  const pi = await scratch.start(["--agent-mode", "plan"], {
    env: { PATH: `${scratch.home}/bin:${scratch.env.PATH}` },
  });
  const before = scratch.fingerprint();
  const commands = [
    "wc a",
    `curl -s http://127.0.0.1:${listening.addr.port}/`,
    `cat /proc/${pi.child.pid}/stat`,
    "git status -s; git log --format=%s > $TMPDIR/log",
  ];
  const [wrong, fetched, processes] = await pi.tries(...commands.map((command) => bash(command)));
  assert.match(wrong.text, /ran[^]*write only in the temp directory/);
  assert.deepEqual([fetched.text, processes.failed, scratch.read(join(scratch.base, "log"))], [
    "answered",
    false,
    "Start\n",
  ]);
  assert.deepEqual([scratch.fingerprint(), scratch.read(join(scratch.home, "made"))], [before, undefined]);
});
