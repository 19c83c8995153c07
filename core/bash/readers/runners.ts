/** Programs that run a command, a script or a task that their arguments name. */
import { has, hasExactly, valuesOf } from "../options.ts";
import { ANY, either, FETCHED, isKnown, PATH } from "../unknown.ts";
import { riskOfTask, tellingWord } from "../verbs.ts";
import type { Call, Finding } from "./reader.ts";

const DOWNLOAD: Finding = { effect: "destroy", risk: "download" };

export function env({ args }: Call): Finding {
  const words = args.operands[0] === "-" ? args.operands.slice(1) : args.operands;
  const at = words.findIndex((word) => !/^\w+=/.test(word));
  const script = valuesOf(args, ["-S", "--split-string"])[0];
  if (script !== undefined) return { script: [script, ...words].join(" ") };
  return at < 0 ? {} : { settings: words.slice(0, at), commands: [words.slice(at)] };
}

export function xargs({ args, stdin }: Call): Finding {
  const fromFile = has(args, ["-a", "--arg-file"]);
  const item = fromFile || /["'\\]/.test(stdin) ? ANY : either(stdin, PATH);
  const command = args.operands.length > 0 ? args.operands : ["echo"];
  const replaced = valuesOf(args, ["-I", "-i", "-J", "--replace"]).at(-1);
  if (replaced === undefined) return { commands: [[...command, item, item]] };
  return { commands: [command.map((word) => word.replaceAll(replaced || "{}", item))] };
}

/** GNU parallel gives a shell its command with each item, or with no command, the items themselves. */
export function parallel({ args: { operands }, stdin }: Call): Finding {
  const at = operands.findIndex((word) => word.startsWith(":::"));
  const command = operands.slice(0, at < 0 ? undefined : at).join(" ");
  if (command === "") return { effect: "run", script: at < 0 ? stdin : operands.slice(1).join("\n") };
  const filled = command.replace(/\{[\d/.#%]*\}/g, ANY);
  return { effect: "run", script: filled === command ? `${command} ${ANY}` : filled };
}

function scriptFile(words: readonly string[]): Finding {
  return tellingWord(words) ? { effect: "destroy", risk: "unknown" } : { effect: "run" };
}

export function shell({ args, stdin }: Call): Finding {
  const [first, ...rest] = args.operands;
  if (hasExactly(args, ["-c"])) return { script: first ?? "", scriptArgs: rest };
  if (first === undefined || first === "-" || hasExactly(args, ["-s"])) return { script: stdin };
  return first.includes(FETCHED) ? DOWNLOAD : scriptFile(args.operands);
}

/** `watch` and the like join their operands and give them to a shell. */
export function script({ args }: Call): Finding {
  return { script: args.operands.join(" ") };
}

/** rtk runs a program and shortens its output. Its other subcommands pick a tool of the project's, or are its own. */
export function rtk({ args: { operands } }: Call): Finding {
  const [name = "", ...rest] = operands;
  if (/^(git|gh|ls|tree|find|diff|curl|docker|kubectl)$/.test(name)) return { commands: [operands] };
  if (name === "grep") return { commands: [["rg", ...rest]] };
  if (/^(read|json|log)$/.test(name)) return { commands: [["cat", ...rest]] };
  if (name === "proxy" && rest.length > 0) return { commands: [rest] };
  if (/^(err|test|summary)$/.test(name)) return { script: rest.join(" ") };
  return { effect: "run", commands: name === "" ? [] : [operands] };
}

/** Code cannot be judged from its text. Code straight off the network is a danger whatever it says. */
export function interpreter({ args, stdin }: Call): Finding {
  const inline = valuesOf(args, ["-c", "-e", "-E", "-p", "-r", "--eval", "--print"]);
  const file = args.operands[0] ?? "-";
  const code = inline.length > 0 ? inline[0]! : file === "-" ? stdin : file;
  return code === FETCHED ? DOWNLOAD : scriptFile(inline.length > 0 ? [] : args.operands);
}

/** A module, or Django's `manage.py`, is a program with a row of its own. */
export function python(call: Call): Finding {
  const at = call.words.indexOf("-m");
  if (at >= 0 && hasExactly(call.args, ["-m"])) {
    const [module = ANY, ...rest] = call.words.slice(at + 1);
    // These two come with Python. Any other module may be the project's own.
    return { effect: module === "pip" || module === "json.tool" ? "read" : "run", commands: [[module, ...rest]] };
  }
  const [file = "", ...rest] = call.args.operands;
  return /(^|\/)manage\.py$/.test(file) ? { effect: "run", commands: [["django-admin", ...rest]] } : interpreter(call);
}

/** A task's body is the project's own code, but some names leave no doubt about what it is for. */
export function task({ args }: Call): Finding {
  const risk = args.operands.slice(0, args.dashes || undefined).filter(isKnown).map(riskOfTask).find(Boolean);
  return risk && !hasExactly(args, ["-n", "--dry-run"]) ? { effect: "destroy", risk } : { effect: "run" };
}

/** tmux takes further commands after a `;`, and runs what a format holds in `#(…)`. */
export function tmux({ words }: Call): Finding {
  return { effect: words.some((word) => /;$|#\(/.test(word)) ? "run" : "read" };
}

export function sysctl({ words }: Call): Finding {
  return { effect: words.some((word) => /=|^(-[wpf]|--(write|load|system))/.test(word)) ? "destroy" : "read" };
}
