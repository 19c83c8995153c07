/** Looking at, making, moving and packing files. */
import type { Table } from "../row.ts";

const LINKS = { writes: "copy", opaque: true } as const;

export const FILES: Table = {
  "ls dir vdir": { prints: "paths", when: { "-l -o -g -n -R -s": "read" } },
  "basename dirname realpath readlink locate plocate mdfind": { prints: "paths" },
  "stat du df lsattr getfacl namei pathchk mdls exa eza lsd dust duf cksum sum b2sum md5 md5sum": "read",
  "shasum sha1sum sha224sum sha256sum sha384sum sha512sum zcat gzcat bzcat xzcat zstdcat zipinfo": "read",
  file: { when: { "-C --compile": "write" } },
  tree: { outputs: "-o", takes: "-L -P -I -H -T", when: { "-R": "run" } },
  find: { reader: "find", style: "words", forces: "-delete" },
  "fd fdfind": { reader: "fd", takes: "-e --extension -t --type -E --exclude -d --max-depth -S --size" },

  mkdir: { writes: "folders", takes: "-m --mode" },
  touch: { writes: "files", takes: "-d --date -r --reference -t" },
  truncate: { writes: "files", takes: "-s --size -r --reference" },
  "tee sponge mkfifo unlink rmdir": { writes: "files" },
  mktemp: { reader: "mktemp", takes: "-p" },
  rm: { reader: "remove", forces: "-r -R" },
  "trash trash-put": { writes: "trees" },
  "shred srm wipe": { is: "destroy", writes: "trees", takes: "-n -s" },
  cp: {
    writes: "copy",
    takes: "-t --target-directory -S --suffix",
    // A link in the temp directory is a way to write elsewhere.
    runs: "-l --link -s --symbolic-link --parents -b --backup",
  },
  mv: { writes: "move", takes: "-t --target-directory -S --suffix" },
  "ln link": {
    writes: "cwd",
    opaque: true,
    upTo: 1,
    takes: "-t --target-directory -S",
    when: { "-t --target-directory": LINKS },
    beyond: LINKS,
  },
  install: {
    writes: "copy",
    takes: "-m --mode -o --owner -g --group -t --target-directory",
    runs: "--strip-program",
    when: { "-d --directory": { writes: "folders" } },
  },
  // `chmod -x file` reads as an option and one operand.
  chmod: {
    is: "write",
    writes: "last",
    upTo: 1,
    beyond: { writes: "rest", when: { "-x -w -r --reference": { writes: "trees" } } },
  },
  "chown chgrp": { writes: "rest", when: { "--reference": { writes: "trees" } } },
  "chattr chflags": { is: "write", writes: "last", upTo: 1, beyond: { writes: "rest" } },
  setfacl: { is: "write", writes: "trees", takes: "-m --modify -x --remove -M -X --set" },
  ditto: { writes: "last" },
  "rename split csplit": "write",
  xattr: { when: { "-w -d -c": "write" } },
  dd: { reader: "dd" },
  rsync: {
    reader: "rsync",
    takes: "--exclude --include --exclude-from --include-from --files-from -f --filter -e --rsh",
    runs: "-e --rsh --rsync-path --backup-dir --link-dest -T --temp-dir",
    outputs: "--log-file --write-batch --only-write-batch",
    forces:
      "--delete --delete-before --delete-during --delete-delay --delete-after --delete-excluded --remove-source-files",
    when: { "-n --dry-run --list-only": "read" },
  },

  "tar gtar bsdtar": {
    is: "run",
    style: "bundle",
    takes: "-f --file -T --files-from -X --exclude --strip-components",
    chdir: "-C --directory",
    outputs: "--index-file -g --listed-incremental",
    runs:
      "-I --use-compress-program --to-command --checkpoint-action -F --info-script --rsh-command -P --absolute-names",
    when: {
      "--remove-files --delete": "destroy",
      "-x --extract --get": { writes: "cwd", when: { "-O --to-stdout": "read" } },
      "-c --create -r --append -u --update -A": { reader: "tar" },
      "-t --list -d --diff --compare": "read",
    },
  },
  unzip: { writes: "cwd", chdir: "-d", takes: "-P", when: { "-l -t -p -c -v -Z -z": "read" } },
  zip: { style: "words", reader: "zip", when: { "-m -move": "destroy", "-sf": "read" }, runs: "-TT -unzip-command" },
  "gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd brotli pigz": {
    takes: "-S --suffix -T --threads",
    outputs: "-o",
    when: { "-c --stdout --to-stdout -t --test -l --list": "read" },
    beyond: { reader: "packer" },
  },
  "7z 7za 7zz unrar": {
    sub: { "l t i": "read", "x e": { writes: "cwd", chdir: "-o", opaque: true }, "a d u": "write" },
  },
};
