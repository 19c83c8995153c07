/** PHP: Composer, Laravel, Symfony and their tools. */
import type { Table } from "../row.ts";
import {
  checksWith,
  INSTALLS,
  INSTALLS_GLOBALLY,
  LOADS_PROJECT,
  OUTWARD,
  QUERY,
  REWRITES,
  RUNNER,
  TASKS,
} from "./shapes.ts";

/** Even `route:list` boots the application, so no Artisan command is a read. */
const ARTISAN = {
  risk: "service",
  ...LOADS_PROJECT,
  sub: {
    "migrate:status": "run",
    "migrate migrate:* db:seed db:wipe": { is: "destroy", when: { "--pretend": "run" } },
    "queue:clear queue:flush queue:restart queue:retry model:prune cache:clear down up *:install install:*": "destroy",
    "make:* *:publish *:cache *:clear *:table optimize key:generate storage:link schema:dump ide-helper:*": "write",
  },
} as const;

const SYMFONY = {
  risk: "service",
  ...LOADS_PROJECT,
  sub: {
    "doctrine:migrations:migrate doctrine:migrations:execute d:m:m doctrine:fixtures:load doctrine:database:*": OUTWARD,
    "doctrine:schema:update doctrine:schema:drop": { is: "run", when: { "-f --force": "destroy" } },
    "make:* doctrine:migrations:diff doctrine:migrations:generate cache:clear assets:install": "write",
  },
} as const;

const COMPOSER = {
  chdir: "-d --working-dir",
  when: { "-V": "read" },
  sub: {
    "show info why depends why-not prohibits licenses validate suggests check-platform-reqs about": "read",
    "outdated search audit": QUERY,
    config: { upTo: 1, beyond: "write", when: { "--unset -e --editor": "write" } },
    "install i update u upgrade require remove reinstall": INSTALLS,
    "global self-update": INSTALLS_GLOBALLY,
    "create-project clear-cache": OUTWARD,
    "dump-autoload dumpautoload init bump": "write",
    exec: RUNNER,
  },
  otherwise: TASKS,
} as const;

export const PHP: Table = {
  php: {
    reader: "interpreter",
    takes: "-d -r -c -S -t",
    runs: "-d -c -r -z",
    when: { "-v -m -i --ini -l --syntax-check": "read" },
    sub: { "artisan ./artisan": ARTISAN, "bin/console": SYMFONY, "composer.phar": COMPOSER },
    otherwise: { is: "run", wraps: 0 },
  },
  artisan: ARTISAN,
  console: SYMFONY,
  composer: COMPOSER,
  symfony: { sub: { console: SYMFONY, composer: COMPOSER, new: "write" } },
  sail: { sub: { "artisan art": ARTISAN, composer: COMPOSER, "up down stop restart": "service" }, otherwise: RUNNER },
  "phpunit pest phpstan psalm phpcs": LOADS_PROJECT,
  pint: checksWith("--test"),
  rector: checksWith("--dry-run -n"),
  phpcbf: REWRITES,
  "php-cs-fixer": { sub: { fix: checksWith("--dry-run") } },
  pecl: { sub: { list: "read", "install uninstall upgrade": "global_install" } },
  wp: {
    risk: "service",
    otherwise: "group",
    sub: { "install update delete activate deactivate import reset drop search-replace": OUTWARD },
  },
};
