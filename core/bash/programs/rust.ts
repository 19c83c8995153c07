/** Rust and its tools. */
import type { Table } from "../row.ts";
import { checksWith, INSTALLS, INSTALLS_GLOBALLY, PUBLISHES, QUERY, RUNNER } from "./shapes.ts";

const CARGO: Table = {
  // Without a lock file, or with a stale one, these write it.
  "tree metadata": { is: "run", when: { "--locked --frozen --no-deps": "read" } },
  "version help locate-project pkgid verify-project read-manifest": "read",
  "search info": QUERY,
  fmt: { is: "write", when: { "--check": "run" }, sub: { "--check": "run" }, otherwise: "write" },
  clippy: { is: "run", when: { "--fix": "write" } },
  "fix new init generate-lockfile vendor clean": "write",
  "add remove rm update upgrade": { ...INSTALLS, widens: "--manifest-path" },
  uninstall: INSTALLS_GLOBALLY,
  "publish yank login owner release": PUBLISHES,
  "install binstall": { is: "destroy", risk: "global_install", when: { "--list": "read" } },
  insta: { sub: { "accept review reject": "write" } },
  sqlx: { sub: { "migrate database": { sub: { "run revert drop reset create setup": "service", add: "write" } } } },
};

export const RUST: Table = {
  cargo: {
    chdir: "-C",
    takes: "--config -Z --color",
    runs: "--config",
    when: { "-V --list": "read" },
    sub: { ...CARGO, "+*": { sub: CARGO } },
  },
  rustc: { is: "run", when: { "-V --explain": "read" } },
  rustfmt: checksWith("--check", "--edition --config"),
  rustup: {
    risk: "global_install",
    sub: {
      "show which check": "read",
      "toolchain target component override": { sub: { list: "read" }, otherwise: "destroy" },
      default: { beyond: "destroy" },
      run: { ...RUNNER, wraps: 1 },
      "install update uninstall self": "destroy",
    },
  },
};
