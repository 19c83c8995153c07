/** Ruby and Rails, with Perl and Lua, whose one-liners work alike. */
import type { Table } from "../row.ts";
import { fixesWith, INSTALLS, LOADS_PROJECT, QUERY, RUNNER, TASKS } from "./shapes.ts";

const ONE_LINERS = {
  reader: "interpreter",
  wraps: 0,
  takes: "-e -E -I -r",
  attached: "-i -M -m -F -x -C -W",
  when: {
    "-i": { is: "write", writes: "files", opaque: true },
    "-e -E": { reader: "interpreter" },
    "-v": { beyond: "run" },
  },
} as const;

export const RUBY: Table = {
  // Unlike Ruby's, Perl's syntax check runs code.
  ruby: { ...ONE_LINERS, runs: "-r", when: { ...ONE_LINERS.when, "-c": "read" } },
  perl: ONE_LINERS,
  "lua luajit Rscript julia": { reader: "interpreter", takes: "-e" },
  "cpan cpanm": "global_install",
  luarocks: { sub: { "list show": "read", "install remove": "global_install" } },
  gem: {
    when: { "-v": "read" },
    sub: {
      "list info which contents env environment dependency specification": "read",
      "search outdated": QUERY,
      "install i uninstall update cleanup pristine": "global_install",
      "push yank": "push",
    },
  },
  // A Gemfile is Ruby code, so Bundler's listings are not certain reads.
  "bundle bundler": {
    risk: "project_install",
    widens: "--system --path --gemfile",
    is: "destroy",
    when: { "-v": "read" },
    sub: {
      "exec e": RUNNER,
      "install update add remove": INSTALLS,
      clean: "global_install",
      "init gem lock binstubs": "write",
    },
  },
  "rails rake": {
    ...LOADS_PROJECT,
    sub: {
      "db:migrate:status db:version db:test:prepare": "run",
      "db:schema:dump credentials:edit app:update": "write",
      "db:*": "service",
      "destroy d": "destroy",
      "generate g new": { is: "write", when: { "-p --pretend": "run" } },
    },
    otherwise: TASKS,
  },
  "rubocop standardrb": fixesWith("-a -A -x --autocorrect --autocorrect-all --auto-correct --fix --auto-gen-config"),
  "rspec cucumber": LOADS_PROJECT,
  "cap kamal": TASKS,
};
