/** Python: interpreters, package managers and tools. */
import type { Table } from "../row.ts";
import {
  checksWith,
  fixesWith,
  INSTALLS,
  INSTALLS_GLOBALLY,
  LOADS_PROJECT,
  PUBLISHES,
  QUERY,
  RUNNER,
  TASKS,
} from "./shapes.ts";

const PIP_CHANGES = "install uninstall sync";

const PIP = {
  runs: "--python",
  outputs: "--log",
  widens: "--user -t --target --prefix --root --system --break-system-packages --python",
  when: { "-V": "read" },
  sub: {
    "list show freeze check inspect debug help tree": "read",
    "index search": QUERY,
    "config cache": { sub: { "list get dir info debug": "read", "purge remove": "destroy" }, otherwise: "write" },
    [PIP_CHANGES]: { ...INSTALLS, venv: true },
    "download wheel": "run",
    compile: { is: "run", outputs: "-o --output-file" },
  },
} as const;

export const PYTHON: Table = {
  "python pypy py ipython": { reader: "python", wraps: 0, takes: "-c -m -W -X", when: { "-V": "read" } },
  "json.tool": { takes: "--indent", upTo: 1, beyond: { writes: "last" } },
  pip: PIP,
  uv: {
    chdir: "--directory",
    takes: "--project -p --python",
    widens: "--project --active --script",
    sub: {
      run: { ...RUNNER, takes: "--with --with-requirements --extra --group --package --env-file --index" },
      // It finds the project's environment by itself.
      pip: { ...PIP, widens: `${PIP.widens} -p`, sub: { ...PIP.sub, [PIP_CHANGES]: INSTALLS } },
      "tool python": {
        sub: { "list dir find": "read", run: { ...RUNNER, takes: "--from --with" }, pin: "write" },
        otherwise: "global_install",
      },
      cache: { sub: { dir: "read" }, otherwise: "destroy" },
      "add remove sync": INSTALLS,
      publish: PUBLISHES,
      self: INSTALLS_GLOBALLY,
      lock: { is: "write", when: { "--check --locked --dry-run": "run" } },
      "init venv": "write",
      help: "read",
    },
  },
  uvx: { ...RUNNER, takes: "--from --with -p --python" },
  pipx: {
    sub: { run: RUNNER, list: "read", "install* uninstall* upgrade* reinstall* inject uninject": INSTALLS_GLOBALLY },
  },
  "poetry pdm pipenv hatch rye pixi": {
    widens: "-g --global --system -P -p --project --manifest-path",
    chdir: "-C --directory",
    sub: {
      run: RUNNER,
      "show list check graph about info": "read",
      env: { sub: { "info list show": "read", "remove prune": "destroy" } },
      "install uninstall add remove update upgrade sync reinstall": INSTALLS,
      "self global tools": { sub: { "list show": "read" }, otherwise: INSTALLS_GLOBALLY },
      publish: PUBLISHES,
      "lock init new": { is: "write", when: { "--check": "run" } },
    },
  },
  "conda mamba micromamba": {
    risk: "global_install",
    sub: {
      "list info": "read",
      search: QUERY,
      run: { ...RUNNER, takes: "-n --name -p --prefix" },
      env: { sub: { list: "read", export: { outputs: "-f --file" } }, otherwise: "destroy" },
      "install create remove uninstall update upgrade clean": INSTALLS_GLOBALLY,
    },
  },
  "pyenv rbenv nodenv goenv jenv": {
    sub: {
      "version versions which prefix root": "read",
      "local global": { beyond: "write" },
      "install uninstall": "global_install",
      exec: RUNNER,
    },
  },
  "venv virtualenv": { writes: "trees", takes: "-p --python --prompt", opaque: true },
  twine: { sub: { upload: "push" } },

  "pytest py.test tox nox mypy pyright pylint flake8": LOADS_PROJECT,
  ruff: {
    takes: "--config --select --ignore --line-length --output-format",
    sub: {
      format: checksWith("--check --diff"),
      check: { is: "run", when: { "--diff": "run", "--fix --fix-only --add-noqa": "write" } },
      "rule linter config version help": "read",
    },
  },
  black: checksWith("--check --diff -c", "-l --line-length -t --config"),
  isort: checksWith("--check --check-only -c --diff", "--profile -l"),
  "autopep8 yapf autoflake": fixesWith("-i --in-place"),
  "pre-commit prek": { is: "run", sub: { "install uninstall autoupdate": "write" } },
  "invoke inv fab poe": TASKS,
  "django-admin django manage.py": {
    risk: "service",
    ...LOADS_PROJECT,
    sub: {
      migrate: { is: "destroy", when: { "--plan --check": "run" } },
      makemigrations: { is: "write", when: { "--dry-run --check": "run" } },
      "flush loaddata createsuperuser changepassword": "destroy",
      "startapp startproject collectstatic makemessages squashmigrations": "write",
    },
  },
  alembic: {
    risk: "service",
    takes: "-c --config -n -x",
    sub: { "upgrade downgrade stamp": { is: "destroy", when: { "--sql": "run" } }, "revision merge init": "write" },
  },
  flask: {
    risk: "service",
    takes: "--app -A",
    sub: { db: { sub: { "upgrade downgrade stamp": "destroy", "migrate revision init": "write" } } },
  },
};
