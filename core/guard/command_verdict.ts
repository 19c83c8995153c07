/** The verdict on a shell command: on each of its parts, and then on where the whole line runs. */
import { type Classification, type CommandPart, onlyReads } from "../bash/command.ts";
import { isWorking } from "../modes/mode.ts";
import { type Block, block, protection, quoted, trespass } from "./block.ts";
import { denialOf, grantFor, isAllowed } from "./command_rules.ts";
import { disclosure, exposure } from "./disclosure.ts";
import { hiddenFromSearches } from "./hiding.ts";
import { isWritable } from "./paths.ts";
import { POLICY } from "./policy.ts";
import type { Jail, Rules, Secured, ToolCall, Verdict } from "./rules.ts";
import { cleanAfterReset, lossOf, stakesInLine, stakesOf } from "./stakes.ts";
import { ADVICE, describeRisk } from "./wording.ts";

/**
 * What one part needs: nothing; to be `outside` any jail; to be `jailed` with its changes discarded; to be `watched`;
 * to be `contained`, with its changes kept; or a block.
 */
export type Need = "nothing" | "outside" | "jailed" | "watched" | "contained" | Block;

/** Readers that need rights, or a sight of other processes, which no jail has. */
const UNJAILABLE: Readonly<Record<string, readonly string[]>> = {
  bubblewrap: ["lsof", "fuser", "ss", "netstat", "ping", "ping6", "traceroute", "crontab", "dmesg"],
  "sandbox-exec": ["lsof", "ps", "top", "netstat", "ping", "ping6", "traceroute", "crontab"],
};

/** With no jail, a mode that counts on one asks as `code` does. */
export function underJail(rules: Rules, jail: Jail): Rules {
  return rules.mode.bash_policy === "contained" && jail.kind === "none"
    ? { ...rules, mode: { ...rules.mode, bash_policy: "non_destructive" } }
    : rules;
}

export function judgeCommand(call: ToolCall, rules: Rules, jail: Jail): Verdict {
  const { command } = call;
  if (!command || command.effect === "unparsed") {
    const fault = `the command cannot be checked (${command?.reason ?? "it is missing"})`;
    return block(rules, fault, "Write it more simply.", { appeal: "final" });
  }
  const verdict = judgeParts(command, call, rules, jail);
  const isFinal = verdict.type === "block" && verdict.appeal === "final";
  return isFinal ? verdict : exposure(command, call, verdict, rules, jail) ?? verdict;
}

function judgeParts(command: Classification, call: ToolCall, rules: Rules, jail: Jail): Verdict {
  const { parts } = command;
  const needs = parts.map((part) => needOf(part, rules));
  const blocks = needs.filter((need) => typeof need === "object");
  // "Allow once" would run the whole line, so the reason names its worst part.
  const worst = blocks.find((each) => parts[needs.indexOf(each)]!.effect === command.effect);
  if (blocks.length > 0) return blocks.find(({ appeal }) => appeal === "final") ?? worst ?? blocks[0]!;
  if (rules.mode.bash_policy === "contained") return contain(command, needs, rules, jail, call.secured);
  const jailed = parts[needs.indexOf("jailed")];
  const watched = jailed ?? parts[needs.indexOf("watched")];
  if (!watched) {
    return holdsReads(command, call, rules, jail) ? { type: "jail", kind: "read", network: true } : { type: "allow" };
  }

  const { mode, site } = rules;
  if (!jailed || jail.kind === "none") {
    if (POLICY.run[mode.bash_policy] === "jail, or watch" && site.inGit) return { type: "watch" };
    const fault = `${quoted(watched)} runs code, and there is no jail to run it in`;
    return block(rules, fault, ADVICE.noJail(jail), { grant: grantFor(watched) });
  }
  const outside = parts.find(({ reach, effect }, i) =>
    needs[i] === "outside" || needs[i] === "watched" ||
    (effect !== "run" && reach !== undefined && (reach === "host" || !mode.jail_network))
  );
  return outside ? split(jailed, outside, rules) : { type: "jail", network: mode.jail_network };
}

/** A check that the user gave is never refused. It runs the agent's code all the same, so it is contained with it. */
export function judgeUsersCheck(command: Classification | undefined, rules: Rules, jail: Jail): Verdict {
  const isFree = rules.mode.bash_policy !== "contained" || jail.kind === "none" ||
    command?.parts.some((part) => isAllowed(part, rules));
  return isFree ? { type: "allow" } : { type: "jail", kind: "contained", network: true };
}

function split(inside: CommandPart, outside: CommandPart, rules: Rules): Block {
  const fault = `${quoted(inside)} must run in the jail, and ${quoted(outside)} cannot`;
  return block(rules, fault, ADVICE.split(rules.site), { appeal: "split" });
}

function cannotBeJailed({ parts }: Classification, jail: Jail): boolean {
  return jail.kind === "none" || parts.some(({ verb }) => UNJAILABLE[jail.program]!.includes(verb[0] ?? ""));
}

/** Reads run in a jail if the mode limits writes, or if they search a folder, whose secrets the jail then hides. */
function holdsReads(command: Classification, call: ToolCall, rules: Rules, jail: Jail): boolean {
  const { parts } = command;
  const searches = hiddenFromSearches(call).length > 0 ||
    parts.some(({ mentions = [] }) => mentions.some(({ kind }) => kind === "tree"));
  return onlyReads(command) && rules.mode.bash_policy !== "off" && (!isWorking(rules.mode) || searches) &&
    !cannotBeJailed(command, jail) && !parts.some((part) => isAllowed(part, rules));
}

function contain(
  command: Classification,
  needs: readonly Need[],
  rules: Rules,
  jail: Jail,
  secured?: Secured,
): Verdict {
  const inside = command.parts.filter((_, i) => needs[i] === "contained");
  const outside = command.parts[needs.indexOf("outside")];
  if (outside) {
    // What a part evidently does is in bounds with or without a jail.
    const unbounded = inside.find(({ effect, opaque }) => effect === "run" || effect === "destroy" || opaque);
    const removing = inside.find((part) => stakesOf(part, rules)!.length > 0);
    return unbounded ?? removing ? split((unbounded ?? removing)!, outside, rules) : { type: "allow" };
  }
  if (onlyReads(command) && cannotBeJailed(command, jail)) return { type: "allow" };
  const verdict = { type: "jail", kind: "contained", network: true } as const;
  const risky = inside.map((part) => ({ part, stakes: stakesInLine(part, inside, rules) })).filter(({ stakes }) =>
    stakes.length > 0
  );
  if (!secured) return risky.length > 0 ? { ...verdict, stakes: risky.flatMap(({ stakes }) => stakes) } : verdict;
  const clean = "top" in secured && secured.hasNewRules ? cleanAfterReset(inside) : undefined;
  if (clean) {
    const fault = `${quoted(clean)} may remove files that only an uncommitted .gitignore spares`;
    return block(rules, fault, "Run it in a call by itself.", { appeal: "split" });
  }
  const refusals = risky.flatMap(({ part, stakes }) => {
    const loss = lossOf(stakes, secured, rules.site);
    const more = { change: true, grant: grantFor(part) };
    return loss
      ? [block(rules, `${quoted(part)} cannot be taken back: ${loss}`, ADVICE.destroy(rules.mode), more)]
      : [];
  });
  return refusals[0] ?? verdict;
}

export function needOf(part: CommandPart, rules: Rules): Need {
  const { effect, targets } = part;
  const denial = denialOf(part, rules);
  if (denial) {
    return block(rules, `${quoted(part)} is denied by the rule "${denial}"`, ADVICE.denied, { appeal: "final" });
  }
  // A clone in the temp directory has a `.git` too, which is nobody's way out.
  const changed = effect === "scratch" ? (targets ?? []).filter(({ path }) => !path.includes("/.git/")) : targets ?? [];
  return protection(changed, rules) ?? disclosure(part, rules) ?? needByPolicy(part, rules);
}

function needByPolicy(part: CommandPart, rules: Rules): Need {
  const [{ mode, site }, { effect, targets }] = [rules, part];
  const treatment = POLICY[effect][mode.bash_policy];
  if (treatment === "allow") return "nothing";
  if (isAllowed(part, rules)) return "outside";
  const more = { change: true, grant: grantFor(part) };
  const refuse = (what: string, advice: string): Block => block(rules, `${quoted(part)} ${what}`, advice, more);
  const refuseUnwritable = (limits: Rules, advice?: string): Block | undefined => {
    if (!targets) return refuse("would change files", advice ?? ADVICE.change(mode));
    const outside = targets.find((target) => !isWritable(target, limits));
    return outside && trespass(quoted(part), outside.path, rules, more, advice);
  };
  const destroys = (): Block => refuse(describeRisk(part, site), ADVICE.destroy(mode));
  // Only a path that the user granted is writable under these.
  const granted = { ...rules, mode: { ...mode, writable_paths: [] } };
  const ifWritable = part.opaque ? "watched" : "outside";

  switch (treatment) {
    case "jail, or block":
    case "jail, or watch":
      return "jailed";
    case "block":
      return effect === "destroy" ? destroys() : refuseUnwritable(granted, ADVICE.change(mode)) ?? ifWritable;
    case "allow if every target is writable":
      return refuseUnwritable(rules) ?? ifWritable;
    case "allow in bounds, except a redirect":
      if (part.redirect) {
        return refuseUnwritable(rules) ?? refuseUnwritable(granted, ADVICE.redirect(site)) ?? "outside";
      }
      return targets ? refuseUnwritable(rules) ?? "outside" : "nothing";
    case "contain":
      return "contained";
    case "contain, in bounds":
    case "contain, if it can be undone": {
      const refusal = effect === "destroy" && !stakesOf(part, rules) ? destroys() : targets && refuseUnwritable(rules);
      if (refusal) return refusal;
      // The jail would not let a write land in a path that the user has granted.
      if (targets?.some((target) => !isWritable(target, { ...rules, grants: [] }))) return "outside";
      return stakesOf(part, rules) ? "contained" : destroys();
    }
  }
}
