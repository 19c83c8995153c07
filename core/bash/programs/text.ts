/** Searching, filtering and converting text and documents. */
import type { Table } from "../row.ts";
import { checksWith, fixesWith } from "./shapes.ts";

const LISTS = { "-l --files-with-matches -L --files-without-match": { prints: "paths" } } as const;

export const TEXT: Table = {
  echo: { prints: "its words" },
  "head tail tac": { prints: "its input", takes: "-n -c", beyond: "read" },
  cat: { prints: "its input", beyond: "read" },
  "wc seq": { prints: "numbers" },
  "grep egrep fgrep zgrep zegrep bzgrep xzgrep": {
    takes: "-e --regexp -f --file -m -A -B -C --include --exclude --exclude-dir",
    when: { ...LISTS, "-c --count": { prints: "numbers" }, "-o --only-matching": "read" },
    prints: "its input",
    upTo: 1,
    beyond: "read",
  },
  rg: {
    takes:
      "-e --regexp -f --file -g --glob --iglob -t --type -T --type-not -m --max-count -A -B -C -r --replace -M -j -d",
    runs: "--pre --hostname-bin",
    when: { "-l --files-with-matches --files-without-match --files": { prints: "paths" } },
  },
  "ag ack": { runs: "--pager", when: LISTS },
  "ast-grep sg": {
    when: { "-U --update-all -i --interactive": "write" },
    sub: { "run scan": { when: { "-U --update-all -i --interactive": "write" } } },
  },
  "expr cut tr paste join comm column colrm nl fold fmt expand unexpand rev pr tsort look numfmt factor bc": "read",
  "od hexdump hd strings cmp diff colordiff difft zdiff gron tokei pdfinfo": "read",
  "nm diff3": { runs: "--plugin --diff-program" },
  "objdump readelf otool size c++filt csvlook csvstat csvcut csvgrep envsubst cal": "read",
  "jq gojq jaq": { prints: "fields" },
  "ldd pdffonts lz4cat": "read",
  "ffprobe identify dwarfdump diffstat": { style: "words", outputs: "-o -write", runs: "-report" },
  "less more": { outputs: "-o -O --log-file --LOG-FILE", matching: [/^\+.*[!|]/, "run"] },
  "bat batcat delta glow": { runs: "--pager", sub: { cache: "write" }, otherwise: "read" },
  "cloc scc": {
    outputs: "--out --report-file -o --output --sql --ignored --counted --found",
    runs: "--strip-comments --extract-with",
  },
  sort: {
    prints: "its input",
    outputs: "-o --output",
    takes: "-k --key -t --field-separator -S -T",
    runs: "--compress-program",
    beyond: "read",
  },
  "shuf iconv base64 base32": { outputs: "-o --output" },
  uniq: { prints: "its input", takes: "-f -s -w", upTo: 1, beyond: { writes: "last" } },
  xxd: { style: "words", takes: "-l -len -c -cols -s -seek -g -o -n", upTo: 1, beyond: { writes: "last" } },
  "sed gsed": { reader: "sed", takes: "-e --expression -f --file -l --line-length", attached: "-i -I" },
  "awk gawk mawk nawk": {
    reader: "awk",
    wraps: 0,
    takes: "-F --field-separator -v --assign -e --source -f --file -i --include",
    runs: "-f --file -E --exec -i --include -l --load -d --dump-variables -o --pretty-print -p --profile -D -W",
  },
  yq: { when: { "-i --inplace --in-place": { is: "write", writes: "rest" }, "-s --split-exp": "run" } },
  xmllint: { style: "words", outputs: "-output -o", runs: "-shell" },
  sd: { upTo: 2, beyond: "write", when: { "-p --preview": "read" } },
  patch: {
    writes: "cwd",
    chdir: "-d --directory",
    outputs: "-o --output -r --reject-file",
    takes: "-p -i --input -F",
    beyond: { writes: "first" },
    when: { "--dry-run -C --check": "read" },
  },
  "dos2unix unix2dos": { writes: "files", when: { "-i --info": "read" } },
  "ed ex vi vim nvim nano emacs": "run",
  pdftotext: { style: "words", takes: "-f -l -r -x -y -W -H -enc", reader: "pdftotext" },
  "pandoc mmdc": { is: "run", outputs: "-o --output" },
  dot: { outputs: "-o", takes: "-T -K -G -N -E", when: { "-O": "write" } },
  shellcheck: "read",
  shfmt: { takes: "-i -ln", when: { "-w --write": { writes: "trees" } } },
  "clang-format": { style: "words", when: { "-i": { writes: "files" } } },
  "clang-tidy": { ...fixesWith("-fix -fix-errors"), style: "words" },
  "markdownlint markdownlint-cli2": fixesWith("-f --fix"),
  "codespell typos": fixesWith("-w --write-changes"),
  "stylua mdformat": checksWith("--check -c"),
};
