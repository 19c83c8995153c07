/** Takes out of a tool's result the secrets that no jail has kept from it. */
import { isGuarded } from "../modes/mode.ts";
import { basename, join } from "../util/path.ts";
import { listed } from "../util/text.ts";
import type { Environment } from "./jail.ts";
import type { Rules, ToolCall } from "./rules.ts";
import { isSecret } from "./secrets.ts";

const CREDENTIAL_NAME =
  /((API|ACCESS|PRIVATE|AUTH)_?KEY|TOKEN|SECRET|PASSWORD|PASSWD)(_|$)|_(KEY|PAT|PASS|PWD|CREDENTIALS)$/i;
/** These say where a credential is, or which one is meant. */
const ABOUT_CREDENTIAL = /_(FILE|PATH|DIR|URL|URI|ENDPOINT|ID|NAME|COMMAND)$/i;
/** A shorter value, or a plain word, may stand in a file or an output by chance. A path is no credential. */
const TELLING_VALUE = /^(?!\/[\w.-]+\/)(?=.*\d).{16,}$/;
const URL_PASSWORD = /(?<=:\/\/[^\s/:@]*:)(?=[^@]*\d)[^\s/@]{8,}(?=@)/;

/** What may not be shown of each variable, longest first. A value of several lines is often printed in parts. */
function credentialsIn(env: Environment): { name: string; value: string }[] {
  return Object.entries(env).flatMap(([name, whole = ""]) => {
    const isCredential = CREDENTIAL_NAME.test(name) && !ABOUT_CREDENTIAL.test(name);
    const lines = isCredential ? whole.split("\n").filter((line) => TELLING_VALUE.test(line)) : [];
    return [...lines, ...URL_PASSWORD.exec(whole) ?? []].map((value) => ({ name, value }));
  }).sort((a, b) => b.value.length - a.value.length);
}

function placeholderOf(name: string): string {
  return `[hidden: the value of $${name}]`;
}

/** The variable whose placeholder a tool's input holds. To write that would put it in the place of the real value. */
export function placeholderIn(input: unknown, env: Environment): string | undefined {
  const text = JSON.stringify(input);
  return text.includes("[hidden: ")
    ? credentialsIn(env).find(({ name }) => text.includes(placeholderOf(name)))?.name
    : undefined;
}

export function withoutSecrets(call: ToolCall, result: string, rules: Rules, env: Environment): string {
  return isGuarded(rules.mode) ? withoutVariables(withoutMatches(call, result, rules), env) : result;
}

/** Commands need the credentials in their environment, but the model does not need to see them. */
function withoutVariables(result: string, env: Environment): string {
  return credentialsIn(env).reduce(
    (text, { name, value }) => text.replaceAll(value, () => placeholderOf(name)),
    result,
  );
}

/** Each line of the `grep` tool's result begins with its file. */
function withoutMatches({ tool, reads = [] }: ToolCall, result: string, rules: Rules): string {
  if (tool !== "grep") return result;
  const all = result.split("\n");
  const filesOf = (line: string): string[] =>
    [...line.matchAll(/([:-])\d+\1 /g)].slice(0, 3).map(({ index }) => line.slice(0, index));
  const secret = [...new Set(all.flatMap(filesOf))].filter((file) =>
    reads.some(({ path }) => basename(path) !== file && isSecret({ path: join(path, file), kind: "file" }, rules))
  );
  if (secret.length === 0) return result;
  const kept = all.filter((line) => !filesOf(line).some((file) => secret.includes(file)));
  return [...kept, `[Matches in ${listed(secret)} are left out, as they may be credentials.]`].join("\n");
}
