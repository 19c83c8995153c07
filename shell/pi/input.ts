/** Takes what the user sends to the runtime: commands, messages, and what is attached to them. */
import { COMMANDS } from "../../mod.ts";
import type { Agent } from "./agent.ts";
import { isFollowed, splitAttachment } from "./attachments.ts";
import type { PiSession } from "./turns.ts";
import type { Content } from "./types.ts";

type Result = { action: "continue" | "handled" } | { action: "transform"; text: string; images?: Images };
type Images = Extract<Content[number], { type: "image" }>[];
type Parts = { words: string; attachment: string; images: Images; isCarried?: boolean };

/** After one of these with no text of its own, an attachment is the message. */
const SWITCH = /^\/(modes?|plan|arch|build)(?!\S)(?!\s+(status|why|allow|reload)\b)/;

/** Pi loads this module once, and only its very first input can have an attachment. */
let isFirst = true;
/** What was attached to a command that had no use for it. It goes with the next message of the command line. */
let carried: Parts | undefined;

function takeApart(text: string, images: Images): Parts {
  const parts = carried
    ? { ...carried, words: text, isCarried: true }
    : { ...isFirst ? splitAttachment(text) : { words: text, attachment: "" }, images };
  [isFirst, carried] = [false, undefined];
  return parts;
}

/** With no UI, Pi exits when the handler returns. With one, it takes no input until then. */
function finish({ ctx, runtime }: PiSession): Promise<void> {
  return ctx.hasUI ? runtime.idle() : runtime.atRest();
}

/** Pi took the text for this command. If that stands in an attachment, it is only text. */
export async function onCommand(session: PiSession, agent: Agent, name: string, args: string): Promise<void> {
  const text = `/${name} ${args}`;
  const parts = takeApart(text, []);
  if (parts.attachment === "" && !parts.isCarried) await session.runtime.command(name, args);
  else if ((await dispatch(session, agent, parts)).action !== "handled") {
    agent.attached = parts.images;
    session.runtime.send({ type: "turn_started" });
    // The line feed keeps Pi from taking it for a command again.
    await agent.prompt(`\n${parts.isCarried ? parts.attachment : ""}${text}`);
  }
  await finish(session);
}

export async function onInput(session: PiSession, agent: Agent, text: string, given: Images): Promise<Result> {
  const parts = takeApart(text, given);
  const { attachment, images, isCarried } = parts;
  const result = await dispatch(session, agent, parts);
  if (result.action === "handled") return result;
  if (isCarried) return { action: "transform", text: `\n${attachment}\n${text}`, images };
  // Pi would take the start of an attachment for one of its prompt templates.
  return attachment.startsWith("/") ? { action: "transform", text: `\n${text}`, images } : result;
}

async function dispatch(session: PiSession, agent: Agent, parts: Parts): Promise<Result> {
  const [{ runtime }, { words, attachment, images }] = [session, parts];
  const [, name = "", args = ""] = /^\/(\S+)(.*)$/s.exec(words) ?? [];
  const isCommand = Object.hasOwn(COMMANDS, name);
  const before = agent.attached;
  agent.attached = [...attachment === "" ? [] : [{ type: "text" as const, text: attachment }], ...images];
  if (isCommand) await runtime.command(name, args);
  const consumed = isCommand || await runtime.typed(words);
  if (!consumed) agent.attached = runtime.state.loops.run ? before : [];
  await (consumed ? finish(session) : runtime.idle());
  const { inTurn, codes } = runtime.state.session;
  const isLeftOver = isCommand && attachment !== "" && agent.attached.length > 0 && !inTurn &&
    Object.keys(codes).length === 0;
  if (isLeftOver && isFollowed(words)) carried = parts;
  const isMessage = isLeftOver && !carried && SWITCH.test(words);
  if (carried || isMessage) agent.attached = [];
  return { action: consumed && !isMessage ? "handled" : "continue" };
}
