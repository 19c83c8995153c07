/** Git, and the everyday commands of other version control systems. */
import type { Spec, Table } from "../row.ts";
import { QUERY } from "./shapes.ts";

const CHANGES: Spec = { writes: "repository" };
const DESTROYS: Spec = { is: "destroy", writes: "repository" };
const DISCARDS: Spec = { ...DESTROYS, risk: "worktree" };
const FORGETS: Spec = { ...DESTROYS, risk: "history" };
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
      "-D -M -C -f --force": FORGETS,
      "-d --delete -m --move -c --copy -u --set-upstream-to --unset-upstream --edit-description": CHANGES,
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
  config: { reader: "git config", takes: "-f --file", risk: "system" },
  remote: { sub: { "get-url": PATHS, show: QUERY }, otherwise: CHANGES },
  stash: {
    ...CHANGES,
    takes: "-m --message",
    sub: { "list show": HISTORY, "drop clear": FORGETS },
    otherwise: CHANGES,
  },
  reflog: { ...HISTORY, sub: { "expire delete drop": FORGETS, write: CHANGES }, otherwise: HISTORY },
  worktree: {
    sub: {
      list: "read",
      add: { writes: "first", opaque: true, takes: "-b -B --reason" },
      remove: { is: "write", when: { "-f --force": "destroy" } },
    },
    otherwise: "write",
  },
  submodule: {
    sub: {
      "status summary": "read",
      foreach: { reader: "script", is: "run" },
      deinit: DESTROYS,
      update: { ...FETCHES, when: { "-f --force": DESTROYS } },
    },
    otherwise: FETCHES,
  },
  notes: { takes: "--ref", sub: { "list show get-ref": "read" }, otherwise: CHANGES },
  bisect: { sub: { "log terms": "read" }, otherwise: CHANGES },
  "sparse-checkout": { sub: { list: "read" }, otherwise: CHANGES },
  rerere: { ...CHANGES, sub: { "status diff remaining": "read" }, otherwise: CHANGES },
  bundle: { sub: { "verify list-heads": "read" }, otherwise: "write" },
  lfs: { sub: { "ls-files status env version": "read", push: "push", "prune migrate": "history" }, otherwise: "write" },
  "symbolic-ref": { ...PATHS, upTo: 1, beyond: CHANGES, when: { "-d --delete": CHANGES } },

  add: { ...CHANGES, when: { "-n --dry-run": "read" } },
  rm: { ...CHANGES, when: { "-n --dry-run": "read", "--cached": CHANGES, "-f --force": DISCARDS } },
  mv: { ...CHANGES, when: { "-n --dry-run": "read", "-f --force": DESTROYS } },
  commit: { ...CHANGES, takes: "-m --message -F --file -C -c --author --date", when: { "--dry-run": "read" } },
  apply: { ...CHANGES, when: { "--apply": CHANGES, "--check --stat --numstat --summary": "read" } },
  "merge rebase cherry-pick revert am update-index write-tree commit-tree": CHANGES,
  "read-tree checkout-index": { ...CHANGES, when: { "--reset -f --force": DESTROYS } },
  "repack pack-refs maintenance replace mergetool": CHANGES,
  gc: { ...CHANGES, when: { "--prune": FORGETS } },
  subtree: { takes: "-P --prefix", sub: { push: "push" }, otherwise: CHANGES },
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
  switch: {
    ...CHANGES,
    takes: "-c -C",
    widens: "-C --force-create --recurse-submodules",
    when: { "-f --force --discard-changes": DISCARDS },
  },
  checkout: {
    reader: "git checkout",
    risk: "worktree",
    widens: "-B --recurse-submodules",
    when: { "-f --force --ours --theirs -p --patch": DISCARDS },
  },
  restore: {
    ...DISCARDS,
    takes: "-s --source",
    widens: "--recurse-submodules",
    when: { "-W --worktree": DISCARDS, "-S --staged": CHANGES },
  },
  // Given any commit but the current one, it may leave commits behind.
  reset: {
    ...CHANGES,
    widens: "--recurse-submodules",
    when: { "--hard --merge": { ...DISCARDS, matching: [/^(?!(HEAD|@)$)/, FORGETS] } },
  },
  clean: {
    ...DISCARDS,
    takes: "-e --exclude",
    reader: "git clean",
    forces: "-f -d",
    // A negated pattern takes back what `.gitignore` spares.
    runs: "-e --exclude",
    unless: /^[^!]/,
    when: { "-n --dry-run": "read", "-x -X": { ...DESTROYS, risk: "ignored", reader: "git clean" } },
  },
  "update-ref": { ...CHANGES, when: { "-d": FORGETS } },
  "prune filter-branch filter-repo": FORGETS,
  "push send-pack": {
    is: "destroy",
    risk: "push",
    takes: "-o --push-option",
    forces: "-f --force --force-with-lease -d --delete --mirror --prune",
    forcing: /^[+:]/,
  },
  "send-email": "push",
};

export const GIT: Table = {
  git: {
    local: true,
    chdir: "-C",
    takes: "-c --git-dir --work-tree --namespace --config-env",
    widens: "--git-dir --work-tree",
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
      push: "push",
      strip: "history",
      "revert purge": "destroy",
    },
  },
  svn: {
    runs: "--diff-cmd",
    sub: {
      "status st log diff info ls list cat blame": QUERY,
      "add update up checkout co mv cp": "write",
      "commit ci": "push",
      "revert delete rm": "destroy",
    },
  },
  // Even `jj log` records the working copy, so nothing here is a read.
  jj: {
    is: "run",
    sub: {
      "new commit describe edit squash rebase split": "write",
      "abandon restore": "destroy",
      git: { sub: { push: "push", fetch: "write" } },
    },
  },
};
