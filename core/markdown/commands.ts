/** Which of the things that a plan shows as code are tests. A test gets run, so in doubt it is none. */

/** The language of a code block that is one test, whatever it holds. */
export const VERBATIM = "sh test";

const words = (list: string): RegExp => new RegExp(`^(?:${list.replaceAll(" ", "|")})$`);

/** These only ever check. */
const CHECKER = words(
  "pytest py\\.test tox nox jest vitest mocha ava tsc vue-tsc eslint oxlint stylelint mypy pyright flake8 pylint rspec " +
    "rubocop phpunit phpstan pest ctest bats shellcheck staticcheck actionlint hadolint yamllint golangci-lint",
);
/** These check when given something, and are ordinary words otherwise. */
const COMPARER = /^(?:(?:test|\[\[?)(?: !)? (?:-[a-z] |["$])|(?:diff|cmp) .*[./]|(?:grep|rg) (?:-\w+ )*-\w*q)/;
/** These run whatever task or script they are given. */
const LAUNCHER = words(
  "npm pnpm yarn bun npx bunx deno node tsx make just task mise cargo go mvn mvnw gradle gradlew dotnet swift xcodebuild " +
    "flutter dart mix rake rails bundle composer php python[\\d.]* ruby perl uv uvx poetry pipenv pdm hatch bash sh zsh " +
    "bazel cmake zig sbt stack cabal nx turbo playwright cypress ruff biome prettier black ng terraform helm openspec",
);
const CHECKS =
  /(?:^|[\s:/_.=-])(?:tests?|^spec|checks?|lint|vet|verify|validate|typecheck|clippy|analyze|build|compile|e2e|smoke|pytest|unittest|jest|vitest|mocha|tsc|eslint|mypy|rspec)(?:$|[\s:/_.-])/;
/** An argument that never ends, waits for a person, or changes more than a build's output. */
const UNFIT =
  /^(?:(?:[\w:-]+[:-])?(?:dev|serve|server|start|watch|preview|runserver|storybook|open|up|down|install|add|remove|publish|deploy|release|push|migrate|seed|reset|clean|fix|update|apply|destroy|init|generate|gen|fmt|format|ui)(?::[\w:-]+)?|--(?:watch\w*|ui|debug|headed|fix|write|update\S*)|-u|(?:\S*[./])?(?:server|deploy|install|release|start|dev)(?:\.\w+)?)$/;
/** These prepare for a test. A folder outside the project is one on the author's machine. */
const SETUP = /^(?:cd [^\s/~]|(?:export|source|\.) \S)/;

const WRAPPERS = /^(?:(?:[A-Z_][A-Z\d_]*=(?:"[^"]*"|'[^']*'|[^\s"']*)|env|time|timeout \d+\w?) +)+/;

function checks(simple: string, stated: boolean): boolean {
  const command = simple.replace(WRAPPERS, "");
  const [path = "", ...rest] = command.split(/ +/);
  const program = path.slice(path.lastIndexOf("/") + 1);
  if (COMPARER.test(command) || /^! (grep|rg|test) /.test(command)) return true;
  if (stated && /^(true|false|make|exit \d+|(grep|rg) .+)$/.test(command)) return true;
  // A test runner's arguments name tests, and a test may well be called "server".
  const testAt = CHECKER.test(program) ? 0 : rest.findIndex((word) => /^(test|--test|pytest)$/.test(word));
  const isUnfit = (word: string, i: number): boolean =>
    UNFIT.test(word) && (testAt < 0 || i < testAt || /^(-|watch$)/.test(word));
  if (rest.some(isUnfit) || /^(npm|pnpm|yarn|bun) (ci|i)\b/.test(command)) return false;
  if (CHECKER.test(program)) return stated || rest.length > 0 || /^(pytest|tox|tsc|rspec|ctest)$/.test(path);
  if (LAUNCHER.test(program)) {
    const runsAnything = /^(go|cargo|dotnet|flutter|swift) run\b|^(node|python3?) (app|main|index)\.|http\.server/;
    const tasks = rest.filter((word) => !word.startsWith("-") || /^--(test|check)$/.test(word));
    return rest.length > 0 && !runsAnything.test(command) && (stated || CHECKS.test(tasks.slice(0, 4).join(" ")));
  }
  const isScript = /^\.\/[\w./-]*\w$/.test(path) && !/\.(?!sh$)\w+$/.test(program) ||
    /^[\w./-]+\.sh$/.test(path) && (stated || rest.length > 0);
  if (isScript) return !UNFIT.test(program) && (stated || CHECKS.test(` ${program} ${rest[0] ?? ""}`));
  return stated && /^[a-z][\w-]* (test|check|lint|verify|validate)( |$)/.test(command) &&
    !/^(rm|cd|mkdir|cat|ls|touch|mv|cp|echo)$/.test(path);
}

/**
 * Whether this is a command that checks something and ends. It is `stated` if it stands alone in a list of tests, which
 * is evidence that a command in the middle of a sentence lacks.
 */
export function isTest(command: string, stated: boolean): boolean {
  if (command.length > 1000 || /[`\n]/.test(command)) return false;
  const unquoted = command.replace(/"[^"]*"|'[^']*'/g, '""').replace(/\d?>&\d|\d?> ?\/dev\/null/g, "");
  // An open quote, a placeholder, a redirection, a fallback or a job in the background.
  if (/['<>…]|(?<!")"(?!")|(^|[ =])\.\.\.|\|\||(?<!\$)\{|(?<!&)&(?!&)|path\/to\/|\\$/.test(unquoted)) return false;
  const parts = unquoted.replace(/^\((.*)\)$/, "$1").split(/&&|[|;]/).map((part) => part.trim());
  // A pipe ends with the status of its last command, which must then be the check.
  if (/\|(?! *grep -\w*q)/.test(unquoted)) return false;
  return parts.some((part) => !SETUP.test(part)) && parts.every((part) => SETUP.test(part) || checks(part, stated));
}

/** The command without a `| tail` at its end, which would hide its failure. */
export function untrimmed(command: string): string {
  return command.replace(/( 2>&1)? \| (tail|head)( -n)?( -?\d+)?$/, "");
}

/** Whether a list item without code marks is a command, and not a sentence that opens with a program's name. */
export function isBareTest(text: string): boolean {
  const prose =
    /[,:.!?]$|[,:] | \(|[^ -~]| - | (sure|the|an?|that|is|are|should|must|will|pass(es)?|fails?|and|or|to|for|in|on|with|still|green|clean|succeeds|works)( |$)/;
  const unquoted = text.slice(0, 1000).replace(/"[^"]*"|'[^']*'| \.(\/\.\.\.)?$/g, "");
  return !prose.test(unquoted) &&
    (isTest(text, false) || /^(make|true|false)$|^\S+ \S*[./]\S+$/.test(text) && isTest(text, true));
}

/** The tests among the lines of a shell block. Each is run alone, so each repeats the `cd` or `export` before it. */
export function testsInScript(script: readonly string[], stated: boolean): string[] {
  const lines = script.map((line) => line.trim()).join("\n").replace(/ ?\\\n|(?<=&&|\|)\n/g, " ").split("\n");
  const prompted = lines.filter((line) => line.startsWith("$ ")).map((line) => line.slice(2).trim());
  const setup: string[] = [];
  let entered: string[] = [];
  const tests: string[] = [];
  for (const line of prompted.length > 0 ? prompted : lines) {
    const bare = line.replace(/"[^"]*"|'[^']*'|(?:^|\s)#.*/g, (part) => /^["']/.test(part) ? part : "");
    const command = untrimmed(bare.trim());
    // The lines after these are a body or a string, and no commands of their own.
    if (/^(for|while|until|if|case) |<<|\{$/.test(command) || /["']/.test(command.replace(/"[^"]*"|'[^']*'/g, ""))) {
      break;
    }
    // Authors write each `cd a && …` from the project's root, and the lines after it from there.
    const enters = /^cd [^&]+(?= &&)/.exec(command);
    if (command.startsWith("cd ")) entered = enters ? [enters[0]] : [];
    const whole = [...setup, ...enters ? [] : entered, command].join(" && ");
    if (/^(cd|export|source|\.) [^&;|]+$/.test(command)) setup.push(command);
    else if (isTest(command, stated) && isTest(whole, stated)) tests.push(whole);
    if (setup.length > 20) break;
  }
  return tests;
}
