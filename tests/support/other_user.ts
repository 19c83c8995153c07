/** Runs Pi as a user who is not root, when the tests themselves run as root. */
import { execFileSync } from "node:child_process";
import { cpSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";
import { shellQuote } from "../../core/util/text.ts";
import { NODE, ROOT } from "./machine.ts";

const NOBODY = 65534;

/** The outermost folder above `path` that other users may not enter. */
function closedAbove(path) {
  const folder = dirname(path);
  if (folder === path) return undefined;
  return closedAbove(folder) ?? (statSync(folder).mode & 1 ? undefined : folder);
}

/** Arguments and options for `scratch.start`. */
export function asOtherUser(scratch, args) {
  if (process.getuid() !== 0) return [args];
  for (const name of ["dist", "modes", "package.json"]) {
    cpSync(join(ROOT, name), join(scratch.base, "package", name), { recursive: true });
  }
  execFileSync("chown", ["-R", `${NOBODY}:${NOBODY}`, scratch.base]);

  // Pi and its tools may lie under root's own folders. In a private mount namespace, a way to just those is laid.
  const bwrap = execFileSync("sh", ["-c", "command -v bwrap"], { encoding: "utf8" }).trim();
  const needed = [
    ...new Set([
      join(ROOT, "node_modules"),
      scratch.base,
      ...[NODE, bwrap].map((program) => dirname(dirname(program))),
    ]),
  ].filter(closedAbove);
  const script = [
    ...needed.map((path, i) => `exec ${i + 3}< ${shellQuote(path)}`),
    ...[...new Set(needed.map(closedAbove))].map((folder) => `mount -t tmpfs -o mode=755 tmpfs ${shellQuote(folder)}`),
    ...needed.map((path, i) =>
      `mkdir -p ${shellQuote(path)} && mount --no-canonicalize --bind /proc/self/fd/${i + 3} ${shellQuote(path)}`
    ),
    `cd ${shellQuote(scratch.cwd)}`,
    `exec setpriv --reuid=${NOBODY} --regid=${NOBODY} --clear-groups "$@"`,
  ].join(" && ");
  return [["-e", join(scratch.base, "package/dist/pi-gearbox.js"), ...args], {
    load: false,
    wrap: ["unshare", "--mount", "sh", "-c", script, "sh"],
  }];
}
