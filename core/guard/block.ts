/** The blocks that tools and commands have in common. */
import type { CommandPart, Target } from "../bash/command.ts";
import { isGuarded, isWorking } from "../modes/mode.ts";
import { shortPath } from "../util/path.ts";
import { oneLine } from "../util/text.ts";
import { isOwnFile, isProtected } from "./paths.ts";
import type { Rules, Verdict } from "./rules.ts";
import { ADVICE } from "./wording.ts";

export type Block = Extract<Verdict, { type: "block" }>;

export function block({ mode }: Rules, fault: string, advice: string, more: Partial<Block> = {}): Block {
  return { type: "block", reason: `Blocked in ${mode.mode} mode: ${fault}. ${advice}`, fault, appeal: "ask", ...more };
}

export function shown(path: string, { site }: Rules): string {
  return oneLine(shortPath(path, site.cwd), 200);
}

export function quoted({ text }: Pick<CommandPart, "text">): string {
  return `\`${oneLine(text, 120)}\``;
}

export function protection(targets: readonly Target[], rules: Rules): Block | undefined {
  const hit = targets.find((target) =>
    (isGuarded(rules.mode) && isOwnFile(target, rules.site)) || isProtected(target, rules)
  );
  return hit &&
    block(rules, `${shown(hit.path, rules)} is protected`, ADVICE.protected, { appeal: "final", change: true });
}

export function secrecy(reader: string, path: string, rules: Rules): Block {
  const fault = `${reader} would read ${shown(path, rules)}, which may hold credentials`;
  return block(rules, fault, ADVICE.secret, { grant: { kind: "secret", words: [path] } });
}

/** The refusal of a change to a path that the mode may not write. */
export function trespass(writer: string, path: string, rules: Rules, more: Partial<Block>, advice?: string): Block {
  const isBounded = isWorking(rules.mode) && advice === undefined;
  const fault = `${writer} would change ${shown(path, rules)}${isBounded ? ", which is outside the project" : ""}`;
  return block(rules, fault, advice ?? ADVICE.change(rules.mode), { change: true, ...more });
}
