/** Which of a program's words are files that it reads. For a program that is not here, any word may be one. */

export interface Reading {
  /** Which operands are: `none`, all but the destination (`sources`), or `find`'s `roots`. Default: all. */
  readonly operands?: "none" | "sources" | "roots";
  /** The options whose values are. Default: all. */
  readonly files?: string;
  /** The first operand is a pattern or a script, unless one of these options gives that. */
  readonly pattern?: string;
  /** It reads folders with all under them: always, or with one of these options. */
  readonly trees?: true | string;
  /** With no operand, or one that is unknown, it is taken to go through the working directory. */
  readonly orHere?: "always" | "without input";
  /** It reads the file after an `@` in any word. */
  readonly attaches?: boolean;
  /** It only prints names or counts, always or with one of these options, unless it is given a command to run on them. */
  readonly lists?: true | string;
}

const NOTHING: Reading = { operands: "none", files: "" };
const PATTERN = "-e --regexp -f --file";
const NAMES = "-l -c -q --files-with-matches --files-without-match --count --quiet";
const SEARCH: Reading = { pattern: PATTERN, lists: NAMES, files: "-f --file", trees: true, orHere: "always" };
const REQUEST: Reading = { ...NOTHING, attaches: true };

/** A key is programs, or programs with a subcommand, separated by commas. */
export const READING: Readonly<Record<string, Reading>> = {
  "stat, test, [, du, df, tree, exa, eza, lsd, dust, lsattr, getfacl, namei, basename, dirname, realpath": NOTHING,
  "readlink, which, type, whereis, echo, printf, cd, pushd, pwd, export, declare, typeset, local, readonly": NOTHING,
  "unset, read, set, trap, eval, alias, true, false, :, exit, return, sleep, seq, expr, tr, printenv, kill": NOTHING,
  "mkdir, touch, rm, rmdir, unlink, trash, shred, chmod, chown, chgrp, tee, truncate, mktemp, pgrep, pkill": NOTHING,
  "git check-ignore, git check-attr, git status, git ls-tree, git rev-parse, git branch": NOTHING,
  "git rm, git clean, git reset, git restore, git checkout, git switch, git fetch, git pull, git push": NOTHING,
  "git remote, git ls-remote, git worktree, ping, dig, nslookup, host, nc, ncat, netcat, ssh, ssh-add, command":
    NOTHING,
  "ls, dir, vdir": { lists: true, files: "", trees: true, orHere: "always" },
  find: { lists: true, operands: "roots", trees: true },
  "fd, fdfind": { lists: true, pattern: "", files: "", trees: true, orHere: "always" },

  "grep, egrep, fgrep, zgrep, zegrep, bzgrep, xzgrep": {
    ...SEARCH,
    trees: "-r -R --recursive --dereference-recursive -d --directories",
  },
  "rg, ag, ack": { ...SEARCH, pattern: `${PATTERN} --files`, lists: `${NAMES} --files`, orHere: "without input" },
  "git grep": { pattern: PATTERN, files: "-f", trees: "--no-index --untracked", orHere: "always" },
  "git ls-files": { lists: true, files: "", trees: true, orHere: "always" },
  "git diff": { trees: "--no-index" },
  "git commit, git tag": { operands: "none", files: "-F --file" },
  "git config": { operands: "none", files: "-f --file" },
  "git log": { files: "-L" },
  "sed, gsed": { pattern: "-e --expression -f --file", files: "-f --file" },
  "awk, gawk, mawk, nawk": { pattern: "-e --source -f --file", files: "-f --file" },
  "jq, gojq, jaq": { pattern: "-f --from-file" },
  diff: { trees: true },

  "cp, scp": { operands: "sources", files: "", trees: "-r -R -a --recursive --archive" },
  install: { operands: "sources", files: "" },
  // What is moved or linked can be read under its new name.
  "mv, ln, ditto, rsync": { operands: "sources", files: "--files-from", trees: true },
  "tar, gtar, bsdtar, zip, 7z, 7za, 7zz, rclone, gsutil, aws s3": { trees: true },

  curl: { ...REQUEST, files: "-T --upload-file -K --config -b --cookie" },
  wget: { ...REQUEST, files: "--post-file --body-file -i --input-file --load-cookies" },
  "http, https, xh, xhs": REQUEST,
  "gh api, glab api": { ...REQUEST, files: "--input" },
};
