/** JavaScript and TypeScript: runtimes, package managers and tools. */
import type { Table } from "../row.ts";
import {
  checksWith,
  DEPLOYS,
  fixesWith,
  INSTALLS,
  INSTALLS_GLOBALLY,
  PUBLISHES,
  QUERY,
  REWRITES,
  RUNNER,
  TASKS,
} from "./shapes.ts";

const EXEC = { ...RUNNER, takes: "-p --package", when: { "-c --call": "run" } } as const;
const GLOBAL = "-g --global --location --global-dir --modules-folder";
const VERSION = { "-v": "read" } as const;

const PACKAGES: Table = {
  "ls list ll la why explain root prefix bin help query fund licenses": "read",
  "view v info show search outdated ping whoami": QUERY,
  audit: { ...QUERY, when: { "--fix": INSTALLS }, sub: { fix: INSTALLS } },
  "config c": { sub: { "get list ls": "read" }, otherwise: { changes: "~/.npmrc" } },
  pkg: { sub: { get: "read" }, otherwise: "write" },
  "cache store": { sub: { "ls list dir path status": "read", "clean clear prune rm": "destroy" } },
  "dist-tag dist-tags owner access token": { sub: { "ls list": QUERY }, otherwise: "service" },
  version: { beyond: "write", when: { "--patch --minor --major --prerelease --new-version": "write" } },
  "init create": "write",
  pack: "run",
  "install i in ci clean-install install-test it add uninstall remove rm r un update up upgrade dedupe prune rebuild":
    INSTALLS,
  "link unlink global self-update": INSTALLS_GLOBALLY,
  "publish unpublish deprecate": PUBLISHES,
  "login logout adduser": DEPLOYS,
  "exec x dlx": EXEC,
  "test t start": "run",
};

const MIGRATIONS: Table = {
  "migrate migrate:* migration:run migration:revert schema:* db:* push drop seed seed:run up": "service",
  "generate init migration:generate migration:create migrate:make pull introspect": "write",
  "migrate:status migrate:list db:migrate:status migration:show check": "run",
};

export const JS: Table = {
  "tsx ts-node": "run",
  "node nodejs": {
    reader: "interpreter",
    wraps: 0,
    takes: "-e --eval -p --print -r --require --import --loader",
    runs: "-r --require --import --loader --env-file",
    when: { ...VERSION, "-c --check": "read" },
  },
  npm: {
    chdir: "--prefix -C",
    widens: GLOBAL,
    takes: "-w --workspace --registry --loglevel --cache --userconfig",
    sub: { ...PACKAGES, "run run-script": { beyond: TASKS } },
  },
  "pnpm yarn": {
    is: "destroy",
    risk: "project_install",
    widens: GLOBAL,
    chdir: "-C --dir --cwd",
    takes: "-F --filter --registry --reporter",
    when: VERSION,
    sub: {
      ...PACKAGES,
      run: { ...TASKS, wraps: 0 },
      workspace: { otherwise: "group", sub: { ...PACKAGES, run: TASKS } },
      workspaces: { sub: { "list info": "read" } },
      npm: { sub: { "info whoami audit": QUERY, publish: "push" } },
    },
    otherwise: { ...TASKS, wraps: 0 },
  },
  "npx pnpx bunx": { ...EXEC, when: { ...VERSION, ...EXEC.when } },
  bun: {
    is: "run",
    chdir: "--cwd",
    widens: GLOBAL,
    takes: "-F --filter -e --eval -p --print",
    when: VERSION,
    sub: {
      "install i ci add a remove rm update": INSTALLS,
      "link unlink upgrade": INSTALLS_GLOBALLY,
      publish: PUBLISHES,
      "outdated info audit": QUERY,
      why: "read",
      pm: { sub: { "ls bin whoami view": "read" } },
      "init create": "write",
      x: EXEC,
      "test build": "run",
      run: { ...TASKS, wraps: 0 },
    },
    otherwise: TASKS,
  },
  deno: {
    is: "run",
    when: { "-V": "read" },
    sub: {
      fmt: checksWith("--check"),
      lint: fixesWith("--fix"),
      task: TASKS,
      init: "write",
      "install i add remove uninstall": { ...INSTALLS, widens: "-g --global --root" },
      upgrade: INSTALLS_GLOBALLY,
      publish: PUBLISHES,
      deploy: DEPLOYS,
    },
  },
  "nvm fnm volta corepack": {
    is: "run",
    sub: { "ls list current which": "read", "install uninstall enable disable prepare": "global_install" },
  },

  "tsc tsgo vue-tsc": { is: "run", when: { ...VERSION, "--init": "write" } },
  prettier: fixesWith("-w --write", "--config --ignore-path --plugin --log-level --parser"),
  "eslint stylelint oxlint standard xo": fixesWith("--fix", "-c --config --ext -f --format --max-warnings --rule"),
  biome: { sub: { "check lint format migrate": fixesWith("--write --fix --apply --apply-unsafe"), init: "write" } },
  dprint: { sub: { fmt: REWRITES } },
  "jest vitest": { is: "run", when: { "-u --updateSnapshot --update": "write" } },
  playwright: { sub: { "install install-deps uninstall": "global_install" } },
  "turbo nx": { sub: { "g generate gen": "write", run: TASKS }, otherwise: TASKS },
  "ng nest": { sub: { "g generate new": "write", "add update": INSTALLS, deploy: "service" } },
  "lerna changeset": { is: "run", sub: { publish: "push", "version add": "write" } },
  "semantic-release release-it gh-pages np": PUBLISHES,
  "rimraf del-cli": { is: "destroy", writes: "trees" },
  "cross-env": { reader: "env", wraps: 0 },
  prisma: {
    risk: "service",
    sub: {
      migrate: { sub: { "status diff": "run" }, otherwise: "destroy" },
      db: { sub: { pull: "write" }, otherwise: "destroy" },
      "format init": "write",
    },
  },
  "drizzle-kit knex sequelize sequelize-cli typeorm": { sub: MIGRATIONS },
  pm2: { risk: "system", sub: { "list ls status show describe jlist logs": { reach: "host" } }, otherwise: "destroy" },
};
