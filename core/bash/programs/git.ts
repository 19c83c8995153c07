/** Git, and the everyday commands of other version control systems. */
import type { Spec, Table } from "../row.ts";
import { QUERY } from "./shapes.ts";

const CHANGES: Spec = { writes: "repository" };
const DISCARDS: Spec = { is: "destroy", writes: "repository" };
const PATHS: Spec = { prints: "paths" };
const FETCHES: Spec = { ...CHANGES, reach: "network" };

const HISTORY: Spec = {
  takes: "-S -G -L --grep --author --since --until --after --before",
  outputs: "--output",
  runs: "--ext-diff",
  when: { "--name-only": PATHS },
};

const REF_FILTERS = "--contains --no-contains --merged --no-merged --points-at";

const SUBCOMMANDS: Table = {
  "log show diff diff-tree diff-index diff-files whatchanged shortlog range-diff blame annotate": HISTORY,
  "rev-list": { ...HISTORY, prints: "paths", when: { "--count": { prints: "numbers" } } },
  "ls-files rev-parse merge-base describe name-rev": PATHS,
  "status ls-tree cat-file show-ref show-branch for-each-ref count-objects cherry var version help": "read",
  "check-ignore check-attr check-mailmap check-ref-format verify-commit verify-tag verify-pack patch-id": "read",
  grep: { takes: "-e -f -A -B -C -m", runs: "-O --open-files-in-pager", when: { "-l --name-only": PATHS } },
  "ls-remote": { ...QUERY, runs: "--upload-pack --exec" },
  fsck: { when: { "--lost-found": CHANGES } },
  "hash-object": { when: { "-w": CHANGES } },
  // The two-argument form stores the merged tree as loose objects.
  "merge-tree": { is: "run", upTo: 2, beyond: "read" },
  archive: { outputs: "-o --output", runs: "--exec --remote" },
  "format-patch": { ...CHANGES, outputs: "--output", when: { "--stdout": "read" } },

  branch: {
    takes: "--sort --format",
    when: {
      "-D -M -f --force": DISCARDS,
      "-d --delete -m --move -c -C --copy -u --set-upstream-to --unset-upstream --edit-description": CHANGES,
      "--show-current": PATHS,
      [`-l --list -a --all -r --remotes ${REF_FILTERS}`]: "read",
    },
    beyond: CHANGES,
  },
  tag: {
    takes: "--sort --format -m --message -F",
    when: { "-d --delete": CHANGES, [`-l --list -n -v --verify ${REF_FILTERS}`]: "read" },
    beyond: CHANGES,
  },
  config: {
    takes: "-f --file --blob --type --default",
    when: {
      "--unset --unset-all --add --replace-all --rename-section --remove-section -e --edit": "write",
      "--get --get-all --get-regexp --get-urlmatch -l --list": "read",
    },
    sub: { "get list": "read", "set unset edit rename-section remove-section": "write" },
    // After the key, even `-1` is a value.
    otherwise: { upTo: 1, beyond: "write", sub: { "*": "read" } },
  },
  remote: { sub: { "get-url": PATHS, show: QUERY }, otherwise: CHANGES },
  stash: {
    ...CHANGES,
    takes: "-m --message",
    sub: { "list show": HISTORY, "drop clear": DISCARDS },
    otherwise: CHANGES,
  },
  reflog: { ...HISTORY, sub: { "expire delete drop": DISCARDS, write: CHANGES }, otherwise: HISTORY },
  worktree: { sub: { list: "read", remove: { is: "write", when: { "-f --force": "destroy" } } }, otherwise: "write" },
  submodule: {
    sub: { "status summary": "read", foreach: { reader: "script", is: "run" }, deinit: DISCARDS },
    otherwise: FETCHES,
  },
  notes: { takes: "--ref", sub: { "list show get-ref": "read" }, otherwise: CHANGES },
  bisect: { sub: { "log terms": "read" }, otherwise: CHANGES },
  "sparse-checkout": { sub: { list: "read" }, otherwise: CHANGES },
  rerere: { ...CHANGES, sub: { "status diff remaining": "read" }, otherwise: CHANGES },
  bundle: { sub: { "verify list-heads": "read" }, otherwise: "write" },
  lfs: { sub: { "ls-files status env version": "read", "push prune migrate": "destroy" }, otherwise: "write" },
  "symbolic-ref": { ...PATHS, upTo: 1, beyond: CHANGES, when: { "-d --delete": CHANGES } },

  add: { ...CHANGES, when: { "-n --dry-run": "read" } },
  "mv rm": { ...CHANGES, when: { "-n --dry-run": "read", "--cached": CHANGES, "-f --force": DISCARDS } },
  commit: { ...CHANGES, takes: "-m --message -F --file -C -c --author --date", when: { "--dry-run": "read" } },
  apply: { ...CHANGES, when: { "--apply": CHANGES, "--check --stat --numstat --summary": "read" } },
  "merge rebase cherry-pick revert am update-index read-tree write-tree commit-tree checkout-index": CHANGES,
  "gc repack pack-refs maintenance replace mergetool subtree": CHANGES,
  init: { ...CHANGES, takes: "-b --initial-branch", runs: "--separate-git-dir", beyond: { writes: "last" } },
  clone: {
    ...FETCHES,
    writes: "cwd",
    takes: "-b --branch --depth -o --origin --filter --reference -j",
    runs: "-c --config -u --upload-pack --template --separate-git-dir",
    upTo: 1,
    beyond: { writes: "last" },
  },
  "fetch pull": FETCHES,
  switch: { ...CHANGES, takes: "-c -C", when: { "-f --force --discard-changes": DISCARDS } },
  checkout: { reader: "git checkout", when: { "-f --force --ours --theirs -p --patch": DISCARDS } },
  restore: { ...DISCARDS, takes: "-s --source", when: { "-W --worktree": DISCARDS, "-S --staged": CHANGES } },
  reset: { ...CHANGES, when: { "--hard --merge": DISCARDS } },
  clean: { ...DISCARDS, takes: "-e --exclude", when: { "-n --dry-run": "read" } },
  "update-ref": { ...CHANGES, when: { "-d": DISCARDS } },
  "prune filter-branch filter-repo": DISCARDS,
  "push send-email send-pack": "destroy",
};

export const GIT: Table = {
  git: {
    local: true,
    chdir: "-C",
    takes: "-c --git-dir --work-tree --namespace --config-env",
    runs: "-c --config-env --exec-path",
    unless:
      /^((color|user|advice|column)\.[\w.]+|core\.(quotepath|abbrev)|diff\.(renames|context|algorithm|noprefix))=|^core\.pager=(cat)?$/i,
    sub: SUBCOMMANDS,
  },
  "hg sl": {
    takes: "-R --repository",
    runs: "--config",
    sub: {
      "status st log diff annotate blame summary heads branches root files paths id": "read",
      "add commit ci update up pull merge rename mv remove rm": "write",
      "push revert purge strip": "destroy",
    },
  },
  svn: {
    runs: "--diff-cmd",
    sub: {
      "status st log diff info ls list cat blame": QUERY,
      "add update up checkout co mv cp": "write",
      "commit ci revert delete rm": "destroy",
    },
  },
  // Even `jj log` records the working copy, so nothing here is a read.
  jj: {
    is: "run",
    sub: {
      "new commit describe edit squash rebase split": "write",
      "abandon restore": "destroy",
      git: { sub: { push: "destroy", fetch: "write" } },
    },
  },
};
