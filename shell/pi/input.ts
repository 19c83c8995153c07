/** Takes what the user sends to the runtime: commands, messages, and what is attached to them. */
import { COMMANDS } from "../../mod.ts";
import type { Agent } from "./agent.ts";
import { splitAttachment } from "./attachments.ts";
import type { PiSession } from "./turns.ts";
import type { Content } from "./types.ts";

type Result = { action: "continue" | "handled" };

/** After one of these with no text of its own, an attachment is the message. */
const SWITCHES = ["mode", "modes", "plan", "arch", "build"];

/** Pi loads this module once, and only its very first input can have an attachment. */
let isFirst = true;

function takeApart(text: string): { words: string; attachment: string } {
  const parts = isFirst ? splitAttachment(text) : { words: text, attachment: "" };
  isFirst = false;
  return parts;
}

/** With no UI, Pi exits when the handler returns. With one, it takes no input until then. */
function finish({ ctx, runtime }: PiSession): Promise<void> {
  return ctx.hasUI ? runtime.idle() : runtime.atRest();
}

/** Pi took the text for this command. If that stands in an attachment, it is only text. */
export async function onCommand(session: PiSession, agent: Agent, name: string, args: string): Promise<void> {
  const text = `/${name} ${args}`;
  const parts = takeApart(text);
  if (parts.attachment === "") await session.runtime.command(name, args);
  else if ((await dispatch(session, agent, parts, [])).action === "continue") {
    agent.attached = [];
    session.runtime.send({ type: "turn_started" });
    // The line feed keeps Pi from taking it for a command again.
    await agent.prompt(`\n${text}`);
  }
  await finish(session);
}

export function onInput(session: PiSession, agent: Agent, text: string, images: Content): Promise<Result> {
  return dispatch(session, agent, takeApart(text), images);
}

async function dispatch(
  session: PiSession,
  agent: Agent,
  { words, attachment }: { words: string; attachment: string },
  images: Content,
): Promise<Result> {
  const { runtime } = session;
  const [, name = "", args = ""] = /^\/(\S+)(.*)$/s.exec(words) ?? [];
  const isCommand = Object.hasOwn(COMMANDS, name);
  const before = agent.attached;
  agent.attached = [...attachment === "" ? [] : [{ type: "text" as const, text: attachment }], ...images];
  if (isCommand) await runtime.command(name, args);
  const consumed = isCommand || await runtime.typed(words);
  if (!consumed) agent.attached = runtime.state.loops.run ? before : [];
  await (consumed ? finish(session) : runtime.idle());
  const isLeftOver = SWITCHES.includes(name) && attachment !== "" && agent.attached.length > 0 &&
    !runtime.state.session.inTurn &&
    Object.keys(runtime.state.session.codes).length === 0;
  if (isLeftOver) agent.attached = [];
  return { action: consumed && !isLeftOver ? "handled" : "continue" };
}
