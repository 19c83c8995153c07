/** The `questionnaire` tool. It keeps no state: each dialog's answer carries the answers so far. */
import type { Event, Question } from "./event.ts";
import { answer, type Around, type Output, reject } from "./reducer.ts";
import { describeProblems, object, STRINGS, TEXT, validate } from "./util/schema.ts";
import { clip, oneLine } from "./util/text.ts";

const MAX_QUESTIONS = 4;
const INPUT = object({ questions: { type: "array", items: object({ question: TEXT }, { options: STRINGS }) } });

export function startQuestionnaire(id: string, input: unknown, { host }: Around): Output {
  const problems = validate(INPUT, input);
  if (problems.length > 0) return reject(id, `${describeProblems(problems)} Mend the call and repeat it.`);
  const { questions } = input as { questions: Question[] };
  if (questions.length === 0 || questions.length > MAX_QUESTIONS) {
    return reject(
      id,
      `questions: expected 1 to ${MAX_QUESTIONS}, found ${questions.length}. Ask those that matter most.`,
    );
  }
  if (!host.hasUI) {
    return reject(
      id,
      "There is no user here to ask. Go on with a stated assumption, or put the questions in your answer.",
    );
  }
  return ask(id, questions, [], false);
}

export function questionAnswered(
  { id, questions, answers, text }: Extract<Event, { type: "question_answered" }>,
): Output {
  if (text?.trim() === "") return ask(id, questions, answers, true);
  const all = text === undefined ? answers : [...answers, text.trim()];
  if (text !== undefined && all.length < questions.length) return ask(id, questions, all, false);
  return answer(
    id,
    questions.map(({ question }, i) => `Q: ${question}\nA: ${all[i] ?? "(the user dismissed the question)"}`).join(
      "\n",
    ),
  );
}

function ask(id: string, questions: readonly Question[], answers: readonly string[], typing: boolean): Output {
  const { question = "", options = [] } = questions[answers.length] ?? {};
  const event = { type: "question_answered", id, questions, answers } as const;
  const title = (questions.length > 1 ? `(${answers.length + 1}/${questions.length}) ` : "") + clip(question, 1000);
  if (typing || options.length === 0) return { type: "ask_text", title, event };
  const choices = options.slice(0, 12).map((text) => ({ label: oneLine(text, 200), event: { ...event, text } }));
  return {
    type: "choose",
    title,
    choices: [...choices, { label: "Type another answer…", event: { ...event, text: "" } }],
    dismissed: event,
  };
}
