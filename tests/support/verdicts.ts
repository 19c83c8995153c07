/** Verdicts in a word, on a machine that is made up. */
import { secretsSearched } from "../../core/guard/hiding.ts";
import { classifyCommand, judgeToolCall } from "../../mod.ts";
import { JAIL, PLACE, readConfig, SITE } from "./world.ts";

export const NO_JAIL = { kind: "none", why: "bubblewrap is missing." };

/** A disk with these files, and with links from a path to another. */
export function diskOf(files, links = {}) {
  const all = [...files, ...Object.keys(links)];
  const under = (folder) => all.filter((path) => path.startsWith(`${folder}/`));
  return {
    realPath: (path) =>
      Object.entries(links).reduce(
        (real, [from, to]) => `${real}/`.startsWith(`${from}/`) ? to + real.slice(from.length) : real,
        path,
      ),
    isDirectory: (path) => under(path).length > 0,
    list: (path) => [...new Set(under(path).map((each) => each.slice(path.length + 1).split("/")[0]))],
  };
}

export function callOf(command, disk) {
  return typeof command === "string"
    ? { tool: "bash", text: command, command: classifyCommand(command, { ...PLACE, mentions: true, disk }) }
    : command;
}

export function rulesFor(name, { config, ...rules } = {}) {
  const { modes, deny_commands, protected_paths, secret_paths } = readConfig(config).config;
  return {
    mode: modes.find(({ mode }) => mode === name),
    site: SITE,
    deny_commands,
    protected_paths,
    secret_paths,
    ...rules,
  };
}

/** A command with the secrets that its searches would come across on the disk. */
export function searching(command, rules, disk) {
  const call = callOf(command, disk);
  return { ...call, searched: secretsSearched(call.command, rules, disk) };
}

export function verdictOn(name, given, { jail = JAIL, secured, disk, ...more } = {}) {
  const rules = rulesFor(name, more);
  return judgeToolCall({ ...disk ? searching(given, rules, disk) : callOf(given), secured }, rules, jail);
}

export function judge(name, call, options) {
  const { type, appeal, kind, stakes } = verdictOn(name, call, options);
  return stakes ? "snapshot" : kind ?? (appeal && appeal !== "ask" ? appeal : type);
}
