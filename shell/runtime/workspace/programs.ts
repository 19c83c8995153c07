/** What a command is, and whether its programs are on this machine. */
import { classifyCommand } from "../../../core/bash/classify.ts";
import type { Classification } from "../../../core/bash/command.ts";
import type { Site } from "../../../core/guard/rules.ts";
import { checkFault, programsNeeded } from "../../../core/loop/check.ts";
import type { Check } from "../../../core/loop/loop.ts";
import { shellQuote } from "../../../core/util/text.ts";
import { DISK } from "../disk.ts";
import { execute } from "./process.ts";

export function classifyAt({ cwd, home, tempDirs, project }: Site, command: string): Classification {
  return classifyCommand(command, { cwd, home, tempDir: tempDirs, project, disk: DISK, mentions: true });
}

/** The fault of a check whose program cannot be found, if it has one. */
export async function missingProgram(
  check: Check,
  command: Classification,
  { cwd }: Site,
  wrap: (script: string) => string = String,
): Promise<string[]> {
  const programs = programsNeeded(command, check).map(shellQuote).join(" ");
  const script = `for p in ${programs}; do type -- "$p" >/dev/null 2>&1 || { printf '\\0%s' "$p"; break; }; done`;
  const missing = (await execute("bash", ["-c", wrap(script)], { cwd })).stdout.toString().split("\0")[1];
  return missing ? [checkFault(check.command, `the program ${missing} was not found.`)] : [];
}
