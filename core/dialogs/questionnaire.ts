/** The `questionnaire` tool. It keeps no state: each dialog's answer carries the answers so far. */
import type { AgentQuestion } from "../protocol/signal.ts";
import { QUESTIONNAIRE_INPUT } from "../protocol/tools.ts";
import { answer, ask, type EventOf, type Output, reject } from "../reducer.ts";
import type { Setup } from "../session/setup.ts";
import { readAs } from "../util/schema.ts";
import { clip, lines, oneLine } from "../util/text.ts";

const MAX_QUESTIONS = 4;
const NOBODY = "There is no user here to ask. Go on with a stated assumption, or put the questions in your answer.";

export function startQuestionnaire(id: string, input: unknown, { hasUI }: Setup): Output {
  const given = readAs(QUESTIONNAIRE_INPUT, input);
  if (typeof given === "string") return reject(id, `${given} Mend the call and repeat it.`);
  const { questions } = given;
  if (questions.length === 0 || questions.length > MAX_QUESTIONS) {
    return reject(
      id,
      `questions: expected 1 to ${MAX_QUESTIONS}, found ${questions.length}. Ask those that matter most.`,
    );
  }
  return hasUI ? askNext(id, questions, [], false) : reject(id, NOBODY);
}

export function questionAnswered(
  { id, questions, answers, text }: EventOf<"question_answered">,
  unattended?: boolean,
): Output {
  if (unattended && answers.length === 0) return reject(id, NOBODY);
  if (text?.trim() === "") return askNext(id, questions, answers, true);
  const all = text === undefined ? answers : [...answers, text.trim()];
  if (text !== undefined && all.length < questions.length) return askNext(id, questions, all, false);
  const pairs = questions.map(({ question }, i) =>
    `Q: ${question}\nA: ${all[i] ?? "(the user dismissed the question)"}`
  );
  return answer(id, lines(...pairs));
}

function askNext(id: string, questions: readonly AgentQuestion[], answers: readonly string[], typing: boolean): Output {
  const { question, options = [] } = questions[answers.length]!;
  const signal = { type: "question_answered", id, questions, answers } as const;
  const title = (questions.length > 1 ? `(${answers.length + 1}/${questions.length}) ` : "") + clip(question, 1000);
  if (typing || options.length === 0) return ask({ type: "ask_text", title, signal });
  const choices = options.slice(0, 12).map((text) => ({ label: oneLine(text, 200), signal: { ...signal, text } }));
  return ask({
    type: "choose",
    title,
    choices: [...choices, { label: "Type another answer…", signal: { ...signal, text: "" } }],
    dismissed: signal,
  });
}
