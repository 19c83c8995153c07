/** Real tools in plan mode's jail, each on a fresh checkout, and what each confinement adds to a command. */
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import process from "node:process";
import {
  AS_NOBODY,
  bubblewraps,
  CONTAINED,
  DISCARD,
  inPlace,
  IS_ROOT,
  NOBODY,
  Place,
  READ,
  TRIAL,
} from "../jail/place.ts";
import { heading, row } from "./measure.ts";

const FILES = {
  "package.json": '{ "type": "module" }\n',
  "sum.test.js": 'test("adds", () => expect(2 + 3).toBe(5));\n',
  "sum.ts": "export const sum: number = 5;\n",
  "tsconfig.json":
    '{ "files": ["sum.ts"], "compilerOptions": { "outDir": "dist", "incremental": true, "types": [] } }\n',
  "Makefile": "check: sum\n\t./sum\nsum: c/sum.c\n\tcc -o $@ $<\n",
  "c/sum.c": '#include <stdio.h>\nint main(void) { printf("sum %d\\n", 2 + 3); }\n',
  "test_sum.py": "def test_sum():\n    assert 2 + 3 == 5\n",
  "Cargo.toml": '[package]\nname = "sum"\nversion = "0.1.0"\nedition = "2021"\n',
  "src/lib.rs": "#[test]\nfn adds() { assert_eq!(2 + 3, 5); }\n",
  "go.mod": "module sum\n\ngo 1.20\n",
  "sum_test.go": 'package sum\n\nimport "testing"\n\nfunc TestSum(t *testing.T) {}\n',
  ".gitignore": "node_modules/\ndist/\ntarget/\n",
};

/** Each tool's command, and what it prints when it has worked. */
const TOOLS = {
  vitest: ["vitest run --globals", /1 passed/],
  tsc: ["tsc && cat dist/sum.js", /sum = 5/],
  make: ["make", /sum 5/],
  pytest: ["pytest -q", /1 passed in/],
  cargo: ["cargo test --offline --lib", /1 passed/],
  go: ["go test -count=1 .", /^ok/],
};

const CONFINEMENTS = [READ, CONTAINED, DISCARD, TRIAL];
const READ_LIMIT = 15;

/** Rustup finds its toolchains through the real home, which the jail's user may not be able to enter. */
function lendRust(place) {
  const { status, stdout } = spawnSync("env", ["rustc", "--print", "sysroot"], { encoding: "utf8" });
  if (status !== 0 || !stdout.includes("toolchains")) return { wrap: [], folders: [] };
  const [sysroot, view] = [stdout.trim(), join(place.base, "rust")];
  if (!IS_ROOT) return { wrap: [], folders: [join(sysroot, "bin")] };
  fs.mkdirSync(view);
  return { wrap: ["bwrap", "--dev-bind", "/", "/", "--ro-bind", sysroot, view], folders: [join(view, "bin")] };
}

function measure(place, label, asOther) {
  const rust = lendRust(place);
  if (asOther) execFileSync("chown", ["-R", `${NOBODY}:${NOBODY}`, place.base]);
  const wrap = [...rust.wrap, ...asOther ? AS_NOBODY : []];
  const drive = (job) => place.drive(wrap, job, { PATH: [...rust.folders, process.env.PATH].join(":") });
  const runs = [...Object.values(TOOLS), TOOLS.go].map(([command]) => [DISCARD, command]);
  const { jail, results, probeTime } = drive({ runs });
  if (jail.kind === "none") return row(label, `skipped: ${jail.why}`);

  for (const [i, [name, [, expected]]] of Object.entries(TOOLS).entries()) {
    const { code, out, err, time } = results[i];
    const works = code === 0 && expected.test(out);
    const again = name === "go" ? `, then ${(results.at(-1).time / 1000).toFixed(1)} s` : "";
    if (code === 127) row(`${label}: ${name}`, "skipped: not on the PATH");
    else row(`${label}: ${name}`, works ? `${(time / 1000).toFixed(1)} s${again}` : `${err}\n${out}`, "runs", works);
  }
  const left = place.outside(
    `git config --global safe.directory "$PWD"; git status --short --ignored; ls -A ~ | sed '/^.gitconfig$/d;/^project$/d'`,
  );
  row(`${label}: files left`, left || "none", "none", left === "");
  row(`${label}: the probe`, `${probeTime.toFixed(0)} ms`);
  const { added } = drive({ timing: CONFINEMENTS });
  for (const [i, { kind }] of CONFINEMENTS.entries()) {
    const target = kind === "read" ? [`≤ ${READ_LIMIT} ms`, added[i] <= READ_LIMIT] : [];
    row(`${label}: ${kind} adds`, `${added[i].toFixed(1)} ms`, ...target);
  }
}

/** `old` is the path of a bubblewrap before 0.11. `OLD_BWRAP` can give it too. */
export async function jail(old = undefined) {
  heading("The jail");
  for (const { name, path, lacks } of bubblewraps(old)) {
    for (const asRoot of [true, false]) {
      const label = `${name}, ${asRoot ? "root" : "not root"}`;
      const reason = lacks || (asRoot && !IS_ROOT && "needs root");
      if (reason) row(label, `skipped: ${reason}`);
      else await inPlace(path, (place) => measure(place, label, IS_ROOT && !asRoot), new Place(FILES, "project"));
    }
  }
}
