/** Pi puts piped input and `@file`s before the first message of its command line, as one text. This takes them apart. */
import process from "node:process";

/** Pi's options that take no value, so that a message may follow them. */
const SWITCH = /^(-[acpr]|-n([acepst]|bt)|--(print|continue|resume|offline|verbose|approve|no-[\w-]+|[\w-]+=.*))$/s;

function messagesIn(args: readonly string[]): string[] {
  const messages: string[] = [];
  let isValue = false;
  for (const [i, arg] of args.entries()) {
    if (arg === "--") return [...messages, ...args.slice(i + 1).filter((each) => !each.startsWith("@"))];
    const isOption = /^--?[^-]/.test(arg);
    if (!isValue && !isOption && !arg.startsWith("@")) messages.push(arg);
    isValue = isOption && !SWITCH.test(arg);
  }
  return messages;
}

/** The user's own words and what was attached to them. Only the process's first message can have an attachment. */
export function splitAttachment(text: string): { words: string; attachment: string } {
  const args = process.argv.slice(2);
  const own = messagesIn(args).find((message) => message.trim() !== "" && text.trimEnd().endsWith(message.trimEnd()));
  if (own !== undefined) return { words: own, attachment: text.trimEnd().slice(0, -own.trimEnd().length) };
  const hasFile = args.some((arg) => arg.startsWith("@")) && text.includes('<file name="');
  return hasFile ? { words: "", attachment: text } : { words: text, attachment: "" };
}
