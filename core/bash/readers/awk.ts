/** `awk`: output redirection, pipes and `system`, told apart from comparisons, strings and regular expressions. */
import { valuesOf } from "../options.ts";
import { ANY, isKnown, NUMBER } from "../unknown.ts";
import { type Call, files, type Finding } from "./reader.ts";

const TOKEN = /[ \t]+|\\\n|#.*|"(?:\\[^]|[^"\\\n])*"|\w+|\|\||>>|>=|\+\+|--|[^]/y;
const REGEX = /\/(?:\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\\n])*\]|[^/\\[\n])*\//y;
/** After these, a slash divides. Anywhere else it opens a regular expression. */
const VALUE = /^(?!(?:print|printf|return|in|else|do|case)$)(?:[\w")\]]|\+\+|--)/;

export function awk({ args }: Call): Finding {
  const given = valuesOf(args, ["-e", "--source"]);
  const program = (given.length > 0 ? given.join("\n") : args.operands[0] ?? "").replaceAll(NUMBER, "1");
  if (valuesOf(args, ["-i", "--include"]).includes("inplace")) {
    return { effect: "run", writes: files(args.operands.slice(given.length > 0 ? 0 : 1)) };
  }
  const tokens = isKnown(program) ? tokenize(program) : undefined;
  if (!tokens) return { effect: "run" };

  const written: string[] = [];
  let executes = false;
  let depth = 0;
  /** The depth of brackets at which the `print` under way began. */
  let printing: number | undefined;
  tokens.forEach((token, i) => {
    if (token === "system" || token === "|" || token === "@") executes = true;
    else if (token === "print" || token === "printf") printing = depth;
    else if (token === "(" || token === "[") depth++;
    else if (token === ")" || token === "]") depth--;
    else if (token === ";" || token === "}" || (token === "\n" && !/^[,&?:]|\|\|/.test(tokens[i - 1] ?? ""))) {
      printing = undefined;
    } else if ((token === ">" || token === ">>") && printing === depth) {
      const target = tokens[i + 1] ?? "";
      written.push(/^"[^\\]*"$/.test(target) && /^[;}\n]$/.test(tokens[i + 2] ?? ";") ? target.slice(1, -1) : ANY);
    }
  });
  return { effect: executes ? "run" : "read", writes: files(written) };
}

function tokenize(program: string): string[] | undefined {
  const tokens: string[] = [];
  for (let at = 0; at < program.length;) {
    const pattern = program[at] === "/" && !VALUE.test(tokens.at(-1) ?? "") ? REGEX : TOKEN;
    pattern.lastIndex = at;
    const token = pattern.exec(program)?.[0];
    if (token === undefined || token === '"') return undefined;
    at += token.length;
    if (pattern === REGEX) tokens.push("regex");
    else if (!/^[ \t#]|^\\\n/.test(token)) tokens.push(token);
  }
  return tokens;
}
