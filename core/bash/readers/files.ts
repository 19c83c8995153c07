/** Programs whose operands need more than a row to tell which files they change. */
import { hasExactly, valuesOf } from "../options.ts";
import { isLiteral, tempDirs } from "../targets.ts";
import { ANY, FETCHED, isKnown, NAME, PATH } from "../unknown.ts";
import { type Call, files, type Finding, trees } from "./reader.ts";

/** Removing files by name is a `write`. Removing whatever a pattern or a folder turns out to hold is not. */
export function remove({ args }: Call): Finding {
  const recursive = args.options.some(({ name }) => /^(-[rR]|--r\w*)$/.test(name));
  const named = !recursive && args.operands.every(isLiteral);
  return { writes: (named ? files : trees)(args.operands), writing: named ? "write" : "destroy" };
}

export function dd({ words }: Call): Finding {
  const outputs = words.filter((word) => word.startsWith("of=")).map((word) => word.slice(3));
  const readable = words.every((word) => isKnown(word.split("=")[0]!));
  return { effect: readable ? "read" : "run", writes: files(outputs) };
}

export function mktemp({ args, place }: Call): Finding {
  const template = args.operands[0];
  const inTemp = template === undefined || hasExactly(args, ["-t", "--tmpdir"]);
  const folder = valuesOf(args, ["-p", "--tmpdir"]).at(-1) || (inTemp ? tempDirs(place)[0] : undefined);
  const path = `${folder ? `${folder}/` : ""}${template ?? "tmp.XXXXXXXXXX"}`;
  return { writes: files([path]), output: path };
}

export function tar({ args }: Call): Finding {
  const archives = valuesOf(args, ["-f", "--file"]).filter((file) => file !== "-");
  // `-C` moves the members but not the archive, and in `cfz` the name is not where the options say.
  const clear = archives.every((file) =>
    file.startsWith("/") || (file.includes(".") && !hasExactly(args, ["-C", "--directory"]))
  );
  return { writes: files(clear ? archives : [ANY]) };
}

export function zip({ args }: Call): Finding {
  return { writes: files(args.operands.slice(0, 1).filter((file) => file !== "-")) };
}

export function pdftotext({ args: { operands: [pdf = "-", text] } }: Call): Finding {
  return { writes: files(text === "-" || pdf === "-" && !text ? [] : [text ?? pdf.replace(/(\.pdf)?$/i, ".txt")]) };
}

/** A packer replaces each operand by a neighbour of another name. */
export function packer({ args }: Call): Finding {
  return { writes: files(args.operands.flatMap((file) => [file, file + NAME])) };
}

export function rsync({ args: { operands, options } }: Call): Finding {
  if (operands.length < 2) return {};
  const isRemote = (operand: string): boolean => /^[^/]*:/.test(operand);
  if (isRemote(operands.at(-1)!)) return { effect: "destroy", risk: "service" };
  if (options.some(({ name }) => name.startsWith("--remove"))) return { effect: "destroy" };
  return {
    within: operands.slice(-1),
    writing: options.some(({ name }) => name.startsWith("--del")) ? "destroy" : "write",
    reach: operands.some(isRemote) ? "network" : undefined,
  };
}

const FIND_TAKES = /^-(i?(name|path|regex|lname|wholename)|printf|newer\w*|[acm](min|time)|size|type|perm|user|group)$/;

/** The folders that `find` starts from. */
export function rootsOf(words: readonly string[]): string[] {
  const first = words.findIndex((word) => /^(-(?![HLPEXdsx]$)|[(!]$)/.test(word));
  const named = words.slice(0, first < 0 ? undefined : first).filter((word) => !word.startsWith("-"));
  return named.length > 0 ? named : ["."];
}

export function find({ words }: Call): Finding {
  const commands: string[][] = [];
  const written: string[] = [];
  let deletes = false, wild = false, elsewhere = false, formats = false;
  for (let i = 0; i < words.length; i++) {
    const word = words[i]!;
    if (/^-(exec|ok)(dir)?$/.test(word)) {
      const command: string[] = [];
      while (++i < words.length && words[i] !== ";" && !(words[i] === "+" && words[i - 1] === "{}")) {
        command.push(words[i]!.replaceAll("{}", PATH));
      }
      commands.push(command);
      elsewhere ||= word.endsWith("dir");
    } else if (/^-(fprint[0f]?|fls)$/.test(word)) written.push(words[++i] ?? ANY);
    else if (word === "-delete") deletes = true;
    else if (FIND_TAKES.test(word)) {
      formats ||= word === "-printf";
      i++;
    } else wild ||= word[0] === ANY || word[0] === FETCHED || (word[0] === "-" && !isKnown(word));
  }
  // Following links, or reading the roots from a file, takes it out of the folders that it names.
  const strays = words.some((word) => /^-(L|follow|files0-from)$/.test(word));
  return {
    effect: wild ? "run" : "read",
    writes: files(written),
    within: deletes ? (strays ? [ANY] : rootsOf(words)) : undefined,
    writing: deletes ? "destroy" : "write",
    commands,
    elsewhere,
    output: commands.length > 0 || formats ? ANY : PATH,
  };
}

export function fd({ words, args }: Call): Finding {
  const at = words.findIndex((word) => /^(-[a-zA-Z]*[xX]|--exec|--exec-batch)$/.test(word));
  if (at < 0) {
    return { effect: hasExactly(args, ["-x", "-X", "--exec", "--exec-batch"]) ? "run" : "read", output: PATH };
  }
  const given = words.slice(at + 1);
  const command = given.map((word) => word.replace(/\{[/.]*\}/g, PATH));
  return {
    effect: given.includes(";") ? "run" : "read",
    commands: [command.some((word) => word.includes(PATH)) ? command : [...command, PATH]],
  };
}
