/** The blocks on a command that would show or send a secret. */
import { type Classification, type CommandPart, onlyReads } from "../bash/command.ts";
import { isGuarded } from "../modes/mode.ts";
import { listed } from "../util/text.ts";
import { type Block, block, quoted, secrecy, shown } from "./block.ts";
import { grantFor, isAllowed } from "./command_rules.ts";
import { misledGit } from "./hiding.ts";
import { isOwnPlace } from "./paths.ts";
import type { Jail, Rules, ToolCall, Verdict } from "./rules.ts";
import { isSecret, secretOf } from "./secrets.ts";
import { ADVICE } from "./wording.ts";

/** With no operand, these print the variables. */
const LISTS_VARIABLES = ["env", "set", "export", "declare"];

/** The block on a part that reads a secret, or that sends a file from outside the project. */
export function disclosure(part: CommandPart, rules: Rules): Block | undefined {
  if (!isGuarded(rules.mode)) return undefined;
  const secret = secretOf(part, rules);
  if (secret) return secrecy(quoted(part), secret, rules);
  // A clone names the folder that it makes, which is no file that it sends.
  const sent = part.carries?.find((path) =>
    !isOwnPlace(path, rules.site) && !part.targets?.some((each) => each.path === path)
  );
  if (!sent || isAllowed(part, rules)) return undefined;
  const fault = `${quoted(part)} may send the content of ${shown(sent, rules)}, which is outside the project`;
  return block(rules, fault, ADVICE.secret, { grant: grantFor(part) });
}

/** The block on a line whose parts, together or under this verdict, would show a secret that none of them reads by name. */
export function exposure(
  command: Classification,
  call: ToolCall,
  verdict: Verdict,
  rules: Rules,
  jail: Jail,
): Block | undefined {
  if (!isGuarded(rules.mode)) return undefined;
  const isJailed = verdict.type === "jail";
  const misled = isJailed ? misledGit(call, rules) : undefined;
  if (misled) {
    const fault = `${quoted(misled.part)} must see ${
      shown(misled.path, rules)
    }, which is hidden from the rest of the line`;
    return block(rules, fault, "Run git in a call by itself.", { appeal: "split" });
  }
  const seen = (call.searched ?? []).filter(({ path, shownBy }) => shownBy && isSecret({ path, kind: "file" }, rules));
  if (seen.length > 0 && !(isJailed && onlyReads(command))) {
    const names = listed([...new Set(seen.map(({ path }) => shown(path, rules)))], 5);
    const fault = `${quoted({ text: seen[0]!.shownBy! })} would also search ${names}, which may hold credentials`;
    return block(rules, fault, ADVICE.search(jail.kind !== "none" && !onlyReads(command)), { appeal: "split" });
  }
  // A secret that is named and yet not refused is one that the line loads into its variables.
  const printer = verdict.type === "block" ? undefined : command.parts.find(printsVariables);
  const loaded = printer &&
    command.parts.flatMap(({ mentions = [] }) => mentions).find((each) => isSecret(each, rules));
  return loaded && secrecy(quoted(printer), loaded.path, rules);
}

function printsVariables({ verb: [program = ""], rest, text }: CommandPart): boolean {
  if (program === "echo" || program === "printf") return /\$\{?(?!(PWD|HOME|PATH)\b)[A-Z]\w/.test(text);
  return program === "printenv" || (LISTS_VARIABLES.includes(program) && rest.every((word) => /^-[p0]$/.test(word)));
}
