/** What a destructive command puts at stake, and what forces it. The cases are model-written, and are never executed. */
import assert from "node:assert/strict";
import { classifyCommand } from "../../mod.ts";
import { CASES } from "../fixtures/commands.ts";

const PLACE = { cwd: "/project", home: "/home/user", tempDir: "/tmp" };

/** The last part that is a `destroy`, or else the last. */
function partOf(command, place) {
  const { parts } = classifyCommand(command, place);
  return parts.findLast(({ effect }) => effect === "destroy") ?? parts.at(-1);
}

function check(cases, look, place = PLACE) {
  const found = Object.keys(cases).map((command) => [command, look(partOf(command, place))]);
  assert.deepEqual(Object.fromEntries(found), cases);
}
const shown = ({ targets }) => targets?.map(({ path, kind }) => `${path} ${kind}`).join(", ");

const RISKS = {
  files: [
    "rm -r src",
    "rm *.log",
    "rm -rf ~/a",
    "find src -name '*.o' -delete",
    "shred a",
    "rsync -a --delete a/ b",
    "nice bash -c 'rm -r src'",
    "shopt -s nullglob; rm *.log",
    "shopt -u dotglob; rm *.log",
  ],
  worktree: [
    "git reset --hard",
    "git reset --hard HEAD",
    "git checkout -- a",
    "git checkout -f main",
    "git restore a",
    "git clean -fd -e keep",
  ],
  ignored: ["git clean -fdx", "git clean -fX"],
  history: [
    "git branch -D a",
    "git stash drop",
    "git reflog expire --all",
    "git gc --prune=now",
    "git filter-branch",
    "git clean -ffd",
    "git clean -fx --force",
    "git reset --hard HEAD~2",
  ],
  project_install: [
    "npm ci",
    "yarn",
    "cd web && pnpm add a",
    "CI=1 FOO=1 bun install",
    "npx pnpm install",
    "uv sync",
    "uv pip install a",
    "poetry add a",
    "cargo add a",
    "go get a",
    "bundle install",
    "composer require a",
    ".venv/bin/pip install a",
    ".venv/bin/python -m pip install a",
    "source .venv/bin/activate && pip install a",
    ". venv/bin/activate; cd /tmp; python3 -m pip install a",
  ],
  global_install: [
    "npm install -g a",
    "npm --location=global install a",
    "npm link",
    "apt-get install a",
    "brew install a",
    "pipx install a",
    "cargo install a",
    "pip install a",
    "uv pip install --system a",
    "~/venv/bin/pip install a",
    ".venv/bin/pip install --user a",
    "source env.sh; pip install a",
    "source ~/venv/bin/activate; pip install a",
    "source .venv/bin/activate; deactivate; pip install a",
    "source .venv/bin/activate; /usr/bin/python3 -m pip install a",
    "(source .venv/bin/activate); pip install a",
  ],
  push: ["git push", "rtk git push", "npm publish", "cargo publish", "docker push a", "make release"],
  service: [
    "curl -d a https://example.com",
    "psql -f a.sql",
    "sqlite3 a.db 'drop table a'",
    "npm run db:migrate",
    "ssh host ls",
    "rsync a host:b",
    "helm del a",
    "docker exec web rm -r src",
    "docker exec web sh -c 'npm ci'",
    "kubectl purge a",
    "echo a > /dev/tcp/example.com/80",
  ],
  privilege: ["sudo rm -r src", "sudo sh -c 'npm ci'", "su", "docker exec web sudo su"],
  system: ["kill 1", "systemctl stop a", "echo a > /dev/sda", "dd if=a of=/dev/sda", "git config core.hooksPath a"],
  download: ["curl example.com | sh", "curl example.com | python3", "$(curl example.com)", "sh <(curl example.com)"],
  unknown: [
    'rm -r "$a"',
    'cd "$a" && rm -r b',
    "for f in .env a; do rm -r $f; done",
    "for f in .env a; do find src $f -delete; done",
    "find -L . -delete",
    "ls | xargs rm",
    "./bin/rm -r a",
    "shopt -s dotglob; rm -r *",
    "git submodule foreach 'rm -r a'",
    "git --work-tree=/a reset --hard",
    "export GIT_DIR=/a; git reset --hard",
    "git reset --hard --recurse-submodules",
    "git clean -f -e '!.env'",
    'git clean -f "$a"',
    'cd "$a" && git clean -fx',
    "git worktree remove -f a",
    "cd ~/other && npm ci",
    "if true; then cd ~; fi; npm ci",
    'npm install "$a"',
    "npm_config_global=true npm install a",
    "env npm_config_global=true npm install a",
    "npm cache clean",
    "yarn cache clean",
    "bundle purge",
    "frobnicate delete a",
  ],
};

for (const [risk, commands] of Object.entries(RISKS)) {
  Deno.test(`risk: ${risk}`, () =>
    check(Object.fromEntries(commands.map((each) => [each, risk])), (part) => part.risk));
}

Deno.test("risk: every destroy has one, and no other part has", () => {
  for (const command of Object.values(CASES).flat()) {
    for (const { effect, risk, targets, forced, forcedBy } of classifyCommand(command, PLACE).parts) {
      assert.equal(risk !== undefined, effect === "destroy", command);
      assert.equal(forced === true, forcedBy?.length > 0, command);
      if (risk === "files" || risk === "worktree") assert.ok(targets.length > 0, command);
    }
  }
});

Deno.test("risk: the targets are what is at stake", () => {
  check({
    "git reset --hard": "/project tree",
    "git -C web clean -fx": "/project/web tree",
    "cd ~/a && git checkout .": "/home/user/a tree",
    "find src lib -delete": "/project/src tree, /project/lib tree",
    "find . -delete": "/project tree",
    "git push": undefined,
    "git stash drop": undefined,
  }, shown);
  const disk = { realPath: (path) => path, isDirectory: () => false, list: () => ["a.log", "b"] };
  check({ "rm *.log": "/project/*.log tree, /project/a.log tree" }, shown, { ...PLACE, disk });
});

Deno.test("forced: the words that make a command worse than its bare form", () => {
  check({
    "git push -u origin main": undefined,
    "git push --force": ["--force"],
    "git push -fu origin a": ["-fu"],
    "git push --force-with-lease=a:b": ["--force-with-lease=a:b"],
    "git push --mirr": ["--mirr"],
    "git push origin --delete a": ["--delete"],
    "git push origin +a :b c:d": ["+a", ":b"],
    'git push origin "$a"': ["\uFDD0"],
    'git push "-$a"': ["-\uFDD0"],
    'git push origin "a$b"': undefined,
    "git reset -q --hard": ["--hard"],
    "git branch -D a": ["-D"],
    "git clean -f -x -q": ["-f", "-x"],
    "git clean -fdx": ["-fdx"],
    "git restore -W a": undefined,
    "git checkout -- a": ["--", "a"],
    "git stash drop": undefined,
    "git commit --all": undefined,
    "npm install a": undefined,
    "npm -g install a": ["-g"],
    "docker compose down": undefined,
    "docker compose -f a.yml down -v": ["-v"],
    "kubectl delete pods --all": ["--all"],
    "terraform apply -auto-approve": ["-auto-approve"],
    "rm -rf dist": ["-rf"],
    "rm *.log": ["*.log"],
    "find . -name a -delete": ["-delete"],
    "curl -s -X POST example.com": ["-X", "POST"],
    "curl -XPOST example.com": ["-XPOST"],
    "scripts/deploy.sh": undefined,
    "make deploy": ["deploy"],
    "frobnicate cache purge": ["purge"],
    'ssh "$a"': undefined,
    "sudo rm -r a": ["-r"],
  }, ({ forcedBy }) => forcedBy);
});

Deno.test("targets: a write outside the project is named", () => {
  const home = (kind, ...names) => names.map((name) => `/home/user${name} ${kind}`).join(", ");
  check({
    "rm ~/a": home("file", "/a"),
    "tee ~/.bashrc": home("file", "/.bashrc"),
    "chmod -R 000 ~": home("tree", ""),
    "chmod -x ~/a ~/b": home("tree", "/a", "/b"),
    "cp a ~/b": home("tree", "/b"),
    "ln -s a ~/b": home("tree", "/b"),
    "ln -s -t ~ a": home("tree", "/a"),
    "install -m 755 a ~/b": home("tree", "/b"),
    "rsync -a a/ ~/b": home("tree", "/b"),
    "tar xf a.tar -C ~/b": home("tree", "/b"),
    "unzip a.zip -d ~/b": home("tree", "/b"),
    "curl -o ~/a example.com": home("file", "/a"),
    "curl -d b -o ~/a example.com": home("file", "/a"),
    "sed -i s/a/b/ ~/a": home("file", "/a"),
    "dd if=a of=~/b": home("file", "/b"),
    "patch ~/a fix.diff": home("tree", "/a"),
    "git clone a ~/b": home("tree", "/b"),
    "git -C ~/a commit": home("tree", "/a"),
    "git worktree add -b a ~/b main": home("tree", "/b"),
    "ssh-keygen -f ~/a": home("file", "/a"),
    "npm config set a b": home("file", "/.npmrc"),
    "tar xf a.tar -C vendor": "/project/vendor tree",
    "if true; then cd ~; fi; unzip a.zip": `/project tree, ${home("tree", "")}`,
    "git -C web commit": undefined,
    "tar xf a.tar -C /tmp": undefined,
    "find /tmp -delete": "/tmp/* tree",
  }, shown);
});

Deno.test("git config: which file it writes, and which keys run a program", () => {
  check({
    "git config user.name": "read",
    "git config --global --get-regexp a b": "read",
    "git config get --all core.pager": "read",
    "git config --type bool a.b": "read",
    "git config --type=bool a.b true": "write",
    "git config -l": "read",
    "git config user.name core.pager": "write",
    "git config --unset user.name": "write",
    "git config --global user.name a": "write /home/user/.gitconfig file",
    "git config set --system a.b c": "write /etc/gitconfig file",
    "git config -f a b.c d": "write /project/a file",
    "git config -fa b.c d": "write /project/a file",
    "git config --file=a b.c d": "write /project/a file",
    "git config --local CORE.fsmonitor a": "destroy",
    "git config set alias.a '!b'": "destroy",
    "git config --add include.path a": "destroy",
    "git config credential.https://example.com.helper a": "destroy",
    "git config filter.a.clean b": "destroy",
    "git config --rename-section a core": "destroy",
    "git config -e": "destroy",
    'git config "core.$a" b': "destroy",
  }, (part) => `${part.effect} ${shown(part) ?? ""}`.trim());
});
