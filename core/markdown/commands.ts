/** Which of the things that a plan shows as code are tests. A test gets run, so in doubt it is none. */

/** A command that a plan shows among its tests. The user is told of one that does not run. */
export type Shown = { readonly command: string; readonly runs: boolean };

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
  /(?:^|[\s:/_.=-])(?:(?:run|self)?tests?|^spec|checks?|lint|vet|verify|validate|typecheck|clippy|analyze|build|compile|e2e|smoke|pytest|unittest|jest|vitest|mocha|tsc|eslint|mypy|rspec)(?:$|[\s:/_.-])/;
/** An argument that never ends, waits for a person, or changes more than a build's output. */
const UNFIT =
  /^(?:(?:[\w:-]+[:-])?(?:dev|serve|server|start|watch|preview|runserver|storybook|open|up|down|install|add|remove|publish|deploy|release|push|migrate|seed|reset|clean|fix|update|apply|destroy|init|generate|gen|fmt|format|ui)(?::[\w:-]+)?|--(?:watch\w*(?:=true)?|ui|debug|headed|fix|write|update\S*)|-u|(?:\S*[./])?(?:server|deploy|install|release|start|dev)(?:\.\w+)?)$/;
/** A script or a task that is named for a change that it makes, as `reset-db.js` is. */
const CHANGES =
  /(?:^|[:_.-])(?:reset|seed|migrate|drop|wipe|delete|purge|truncate|send|upload|deploy|publish|backfill|setup|cleanup)(?:$|[:_.-])/;
/** With this option, a formatter only reports. */
const ONLY_REPORTS = /^(?:--?check(?:-\w+)?|--verify-no-changes)$/;
const FORMAT_CHECK = /^(?:(?:fmt|format)[:-]check|(?:check|lint|test)[:-](?:fmt|format))$/;
/** What follows one of these names a part of the project, which may well be called "server". */
const SELECTOR = words(
  "--filter -F -C -w --workspace workspace -p --package --project --prefix --cwd --dir --directory -pl",
);
/** These prepare for a test. A folder outside the project is one on the author's machine. */
const SETUP = /^(?:cd [^\s/~]|(?:export|source|\.) \S)/;
/** These fetch what the project itself declares, and name no package. */
const INSTALLS =
  /^(?:(?:npm|pnpm|yarn|bun|poetry|bundle|composer) (?:ci|i|install)|uv sync|go mod download|pip3? install (?:-r \S+|(?:-e )?\.\S*))(?: --(?!global)[\w-]+)*$/;

const WRAPPERS =
  /^(?:(?:[A-Z_][A-Z\d_]*=(?:"[^"]*"|'[^']*'|[^\s"']*)|env|cross-env|time|timeout \d+\w?|xvfb-run(?: -a)?) +)+/;
/** All that comes before the command that is run in a container. */
const CONTAINER =
  /^(?:docker|podman)(?:[ -]compose(?: -[fp] \S+)*)? (?:run|exec)(?: -[euvw] \S+| (?!-[euvw] |-d |--detach )-\S+)* (\w\S*) */;

/** The arguments that tell against a test. */
function unfitIn(program: string, rest: readonly string[]): string[] {
  // A test runner's arguments name tests, and a test may well be called "server".
  const testAt = CHECKER.test(program) ? 0 : rest.findIndex((word) => /^(test|--test|pytest)$/.test(word));
  const onlyReports = rest.some((word) => ONLY_REPORTS.test(word));
  return rest.filter((word, i) => {
    if (FORMAT_CHECK.test(word) || (onlyReports && /^(fmt|format)$/.test(word))) return false;
    if (word.startsWith("-") || word === "watch") {
      return UNFIT.test(word) && !(i === 0 && word === "-u" && /^python/.test(program));
    }
    if (testAt >= 0 && i >= testAt) return false;
    const isSelected = SELECTOR.test(rest[i - 1] ?? "") && CHECKS.test(rest.toSpliced(i, 1).join(" "));
    return !isSelected && (UNFIT.test(word) || namesChange(word));
  });
}

function namesChange(path: string): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return CHANGES.test(name) && !CHECKS.test(name);
}

function checks(simple: string, stated: boolean): boolean {
  const command = simple.replace(WRAPPERS, "");
  const [outside, service] = CONTAINER.exec(command) ?? [];
  if (outside) return outside === command ? CHECKS.test(service!) : checks(command.slice(outside.length), stated);
  const [path = "", ...rest] = command.split(/ +/);
  const program = path.slice(path.lastIndexOf("/") + 1);
  if (COMPARER.test(command) || /^! (grep|rg|test) /.test(command)) return true;
  if (stated && /^(true|false|make|exit \d+|(grep|rg) .+)$/.test(command)) return true;
  if (unfitIn(program, rest).length > 0 || /^(npm|pnpm|yarn|bun) (ci|i)\b/.test(command)) return false;
  if (CHECKER.test(program)) return stated || rest.length > 0 || /^(pytest|tox|tsc|rspec|ctest)$/.test(path);
  if (LAUNCHER.test(program)) {
    const runsAnything = /^(go|cargo|dotnet|flutter|swift) run\b|^(node|python3?) (app|main|index)\.|http\.server/;
    const tasks = rest.filter((word) => !word.startsWith("-") || word === "--test" || ONLY_REPORTS.test(word));
    return rest.length > 0 && !runsAnything.test(command) && (stated || CHECKS.test(tasks.slice(0, 4).join(" ")));
  }
  const isScript = /^\.\/[\w./-]*\w$/.test(path) && !/\.(?!sh$)\w+$/.test(program) ||
    /^[\w./-]+\.sh$/.test(path) && (stated || rest.length > 0);
  if (isScript) {
    return !UNFIT.test(program) && !namesChange(program) && (stated || CHECKS.test(` ${program} ${rest[0] ?? ""}`));
  }
  return stated && /^[a-z][\w-]* (test|(--)?check|lint|verify|validate)( |$)/.test(command) &&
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
  const proper = parts.filter((part) => !SETUP.test(part) && !INSTALLS.test(part));
  return proper.length > 0 && proper.every((part) => checks(part, stated));
}

/** Whether its first word shows this to be a command. */
export function startsProgram(text: string): boolean {
  const [path = "", ...rest] = text.replace(WRAPPERS, "").split(" ");
  if (/^\.\/[\w./-]*\w$/.test(path) && !/\.(?!sh$)\w+$/.test(path) || /^[\w./-]+\.sh$/.test(path)) return true;
  return rest.length > 0 && (CHECKER.test(path) || LAUNCHER.test(path) || /^(docker|curl|git)$/.test(path));
}

/** Whether code may be a command, where it could also be a name, a path, a value or a piece of source. */
export function mayBeCommand(code: string): boolean {
  const isSource = /^(const|let|var|new|await|return|throw|import|from|def|class|function|fn|func|type|expect|assert) /;
  return startsProgram(code) ||
    /^\(?[a-z.~$/][\w./$-]* +(?![=!<>+*/:?|&-]+ )[^\s(]/.test(code.replace(WRAPPERS, "")) && !isSource.test(code);
}

/** The command without a `| tail` at its end, which would hide its failure. */
export function untrimmed(command: string): string {
  return command.replace(/( 2>&1)? \| (tail|head)( -n)?( -?\d+)?$/, "");
}

/** The command that a list item without code marks is, unless it is a sentence that opens with a program's name. */
export function bareCommand(text: string): Shown | undefined {
  const prose =
    /[,:.!?]$|[,:] | \(|[^ -~]| - | (sure|the|an?|that|is|are|should|must|will|pass(es)?|fails?|and|or|to|for|in|on|with|still|green|clean|succeeds|works)( |$)/;
  const unquoted = text.slice(0, 1000).replace(/"[^"]*"|'[^']*'| \.(\/\.\.\.)?$/g, "");
  if (text.includes("`")) return undefined;
  if (prose.test(unquoted)) {
    // "npm test should pass" is not run, as nothing marks where its command ends.
    const opening = text.slice(0, unquoted.search(prose));
    return isTest(opening, false) ? { command: opening, runs: false } : undefined;
  }
  const runs = isTest(text, false) || /^(make|true|false)$|^\S+ \S*[./]\S+$/.test(text) && isTest(text, true);
  return runs || startsProgram(text) ? { command: text, runs } : undefined;
}

/**
 * The commands of a shell block. Each test is run alone, so each repeats the `cd` or `export` before it. A block of
 * several commands mixes tests with what prepares for them, so none of those is `stated`.
 */
export function commandsInScript(script: readonly string[], stated: boolean): Shown[] {
  const lines = script.map((line) => line.trim()).join("\n").replace(/ ?\\\n|(?<=&&|\|)\n/g, " ").split("\n");
  const prompted = lines.filter((line) => line.startsWith("$ ")).map((line) => line.slice(2).trim());
  const commands = (prompted.length > 0 ? prompted : lines).map((line) =>
    untrimmed(line.replace(/"[^"]*"|'[^']*'|(?:^|\s)#.*/g, (part) => /^["']/.test(part) ? part : "").trim())
  ).filter(Boolean);
  const prepares = (command: string): boolean => /^(cd|export|source|\.) [^&;|]+$/.test(command);
  const isStated = stated && commands.filter((command) => !prepares(command)).length === 1;
  const setup: string[] = [];
  let entered: string[] = [];
  let isReadable = true;
  const shown: Shown[] = [];
  for (const command of commands) {
    // The lines after these are a body or a string, and no commands of their own.
    isReadable &&= setup.length <= 20 && !/^(for|while|until|if|case) |<<|\{$/.test(command) &&
      !/["']/.test(command.replace(/"[^"]*"|'[^']*'/g, ""));
    // Authors write each `cd a && …` from the project's root, and the lines after it from there.
    const enters = /^cd [^&]+(?= &&)/.exec(command);
    if (command.startsWith("cd ")) entered = enters ? [enters[0]] : [];
    if (prepares(command)) {
      if (isReadable) setup.push(command);
      continue;
    }
    const whole = [...setup, ...enters ? [] : entered, command].join(" && ");
    if (isReadable && isTest(command, isStated) && isTest(whole, isStated)) shown.push({ command: whole, runs: true });
    else if (mayBeCommand(command) || isTest(command, true)) shown.push({ command, runs: false });
  }
  return shown;
}
