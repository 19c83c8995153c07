/** Python: interpreters, package managers and tools. */
import type { Table } from "../row.ts";
import { checksWith, fixesWith, LOADS_PROJECT, OUTWARD, QUERY, RUNNER, TASKS } from "./shapes.ts";

const PIP = {
  runs: "--python",
  outputs: "--log",
  when: { "-V": "read" },
  sub: {
    "list show freeze check inspect debug help tree": "read",
    "index search": QUERY,
    "config cache": { sub: { "list get dir info debug": "read", "purge remove": "destroy" }, otherwise: "write" },
    "install uninstall sync": OUTWARD,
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
    sub: {
      run: { ...RUNNER, takes: "--with --with-requirements --extra --group --package --env-file --index" },
      pip: PIP,
      "tool python": {
        sub: { "list dir find": "read", run: { ...RUNNER, takes: "--from --with" }, pin: "write" },
        otherwise: "destroy",
      },
      cache: { sub: { dir: "read" }, otherwise: "destroy" },
      "add remove sync publish self": OUTWARD,
      lock: { is: "write", when: { "--check --locked --dry-run": "run" } },
      "init venv": "write",
      help: "read",
    },
  },
  uvx: { ...RUNNER, takes: "--from --with -p --python" },
  "poetry pdm pipenv hatch rye pixi pipx": {
    chdir: "-C --directory",
    sub: {
      run: RUNNER,
      "show list check graph about info": "read",
      env: { sub: { "info list show": "read", "remove prune": "destroy" } },
      "install uninstall add remove update upgrade sync publish inject reinstall": OUTWARD,
      "lock init new": { is: "write", when: { "--check": "run" } },
    },
  },
  "conda mamba micromamba": {
    sub: {
      "list info": "read",
      search: QUERY,
      run: { ...RUNNER, takes: "-n --name -p --prefix" },
      env: { sub: { list: "read", export: { outputs: "-f --file" } }, otherwise: "destroy" },
      "install create remove uninstall update upgrade clean": OUTWARD,
    },
  },
  "pyenv rbenv nodenv goenv jenv": {
    sub: {
      "version versions which prefix root": "read",
      "local global": { beyond: "write" },
      "install uninstall": "destroy",
      exec: RUNNER,
    },
  },
  "venv virtualenv": { writes: "trees", takes: "-p --python --prompt", opaque: true },
  twine: { sub: { upload: "destroy" } },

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
    ...LOADS_PROJECT,
    sub: {
      migrate: { is: "destroy", when: { "--plan --check": "run" } },
      makemigrations: { is: "write", when: { "--dry-run --check": "run" } },
      "flush loaddata createsuperuser changepassword": "destroy",
      "startapp startproject collectstatic makemessages squashmigrations": "write",
    },
  },
  alembic: {
    takes: "-c --config -n -x",
    sub: { "upgrade downgrade stamp": { is: "destroy", when: { "--sql": "run" } }, "revision merge init": "write" },
  },
  flask: {
    takes: "--app -A",
    sub: { db: { sub: { "upgrade downgrade stamp": "destroy", "migrate revision init": "write" } } },
  },
};
