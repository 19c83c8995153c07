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
  // Piped text comes first, and stands for the message if there is none.
  const at = args.some((arg) => arg.startsWith("@")) ? text.indexOf('<file name="') : -1;
  return at < 0 ? { words: text, attachment: "" } : { words: text.slice(0, at), attachment: text.slice(at) };
}

/** Whether these words are a message of the command line, and not its last. */
export function isFollowed(words: string): boolean {
  return messagesIn(process.argv.slice(2)).slice(0, -1).some((message) => message.trim() === words.trim());
}
