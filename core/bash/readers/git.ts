/** The subcommands of git whose operands decide what they do. */
import { absolute, basename, dirname } from "../../util/path.ts";
import { hasExactly, valuesOf } from "../options.ts";
import { isKnown } from "../unknown.ts";
import { type Call, files, type Finding } from "./reader.ts";

/** Checking out paths throws their edits away. Checking out a branch does not. */
export function gitCheckout({ args, place }: Call): Finding {
  const { operands, dashes } = args;
  const branches = hasExactly(args, ["-b", "-B", "--orphan", "-t", "--track", "--detach"]);
  const [first = "-"] = operands;
  const path = absolute(place.cwd, first);
  const looksLikePath = /^\.|\/$|[*?]|\.[a-zA-Z]{1,5}$|(^|\/)([A-Z][a-z]+file|README|LICENSE)$/.test(first) ||
    place.disk?.list(dirname(path)).includes(basename(path));
  const discards = dashes !== undefined || operands.length > 1 || looksLikePath;
  return { effect: discards && !branches ? "destroy" : "write" };
}

/** Forced twice, it removes nested repositories too, with their commits. */
export function gitClean({ args }: Call): Finding {
  return valuesOf(args, ["-f", "--force"]).length > 1 ? { risk: "history" } : {};
}

/** Keys whose value git runs, or which lead it to other config, hooks or files. */
const RUNS_A_PROGRAM = new RegExp(
  "^(core\\.(hookspath|fsmonitor|sshcommand|gitproxy|askpass|worktree|alternaterefscommand)|init\\.templatedir|" +
    "(alias|filter|pager|include|includeif|hook|protocol)\\..*|submodule\\..*\\.update|diff\\.external|" +
    ".*\\.(pager|editor|browser|helper|program|cmd|\\w*command|driver|textconv|difffilter|uploadpack|receivepack|" +
    "packobjectshook|smtpserver|tocmd|cccmd)|(difftool|mergetool|browser|man)\\..*\\.path)$",
  "i",
);
const CONFIG_VERB = /^(get|list|set|unset|edit|(rename|remove)-section)$/;

export function gitConfig({ words, place }: Call): Finding {
  let action: string | undefined, file: string | undefined;
  let at = 0;
  // Options end at the key. After it, even `-1` is a value.
  for (; at < words.length && (words[at]![0] === "-" || CONFIG_VERB.test(words[at]!)); at++) {
    const [name = "", value] = words[at]!.split(/=(.*)/s);
    if (/^(-f|--file?)$/.test(name)) file = value ?? words[++at];
    else if (/^-f./.test(name)) file = name.slice(2);
    else if (name.startsWith("--gl")) file = `${place.home}/.gitconfig`;
    else if (name.startsWith("--sy")) file = "/etc/gitconfig";
    else if (/^(-t|--(blob|type|default|comment|value|url))$/.test(name)) at += value === undefined ? 1 : 0;
    else if (/^(-[el]$|(--)?(get|li|set|un|ad|ed|re[nmp]))/.test(name)) action = name.replace(/^-+/, "");
  }
  if (action === undefined ? words.length - at < 2 : /^[gl]/.test(action)) return {};
  if (file !== undefined) return { writes: files([file]) };
  // An editor, or a section's new name, could make any key.
  const key = words[at] ?? "";
  return { effect: /^(e|ren)/.test(action ?? "") || !isKnown(key) || RUNS_A_PROGRAM.test(key) ? "destroy" : "write" };
}
