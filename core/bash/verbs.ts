/** Code that no row knows is taken at its word, when its name or a verb leaves no doubt about what it is for. */
import { basename } from "../util/path.ts";
import type { Risk } from "./command.ts";

const OUTWARD: readonly (readonly [RegExp, Risk])[] = [
  [/(^|:)(deploy|migrate|rollback)($|[:_-])|^db[:_-](push|reset|drop|seed|setup|migrate)/, "service"],
  [/(^|:)(publish|release)($|[:_-])/, "push"],
  [/(^|:)(un)?install($|[:_-])/, "unknown"],
];
const REHEARSAL = /test|check|lint|dry|status|build|generate|create|notes|preview|list/;
const VERB = new RegExp(
  "^((\\w+:)*(del|rm|remove|drop|wipe|erase|deploy|publish|migrate|restart)|" +
    "(--|(\\w+:)*)(delete|purge|prune|destroy|(un)?install)([_-]\\w+)?)$",
);
/** After these, a word only chooses tests, text or something to build. */
const FILTER =
  /^(-[kgtme]|--(grep|filter|name|match|pattern|query|test\w*)|help|search|find|grep|test|build|check|clippy|lint|bench|doc)$/;
const MAX_OPERANDS = 4;

/** What a task of this name puts at stake, if anything. */
export function riskOfTask(name: string): Risk | undefined {
  const risk = OUTWARD.find(([pattern]) => pattern.test(name))?.[1];
  return risk && !/[/=.]/.test(name) && !REHEARSAL.test(name) ? risk : undefined;
}

/** The word of a command that says that it destroys something: a script's name, or one of its first arguments. */
export function tellingWord(words: readonly string[]): string | undefined {
  let operands = 0;
  for (const word of words) {
    if (FILTER.test(word) || (word[0] !== "-" && operands++ > MAX_OPERANDS)) break;
    const isScript = operands === 1 && /\.(sh|py|rb|[cm]?[jt]s)$|^\.\//.test(word);
    if (VERB.test(word) || (isScript && riskOfTask(basename(word).replace(/\.\w+$/, "")))) {
      return words.some((each) => /^--(help|dry-run|check)$/.test(each)) ? undefined : word;
    }
  }
  return undefined;
}
