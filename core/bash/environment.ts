/** Which environment variables leave a reading program a reader. */

/** These make programs load or run other code, or change how the shell reads the rest of the line. */
const STEERING = new RegExp(
  "^(PATH|HOME|IFS|CDPATH|ENV|SHELL|SHELLOPTS|PS4|PWD|OLDPWD|TMPDIR|GLOBIGNORE|POSIXLY_CORRECT|VISUAL|BROWSER|GZIP|" +
    "(BASH|LD_|DYLD_|GIT_|XDG_|LESS|SSH_|PERL5|RUBYOPT|PYTHONSTARTUP|CURL_|WGETRC|PSQLRC).*|" +
    ".*(PAGER|EDITOR|_OPTIONS|_OPTS|CONFIG_PATH|CONFIG_DIR|CONFIG_FILE|ASKPASS))$",
);

/** These only choose a language, a format, an account or a server. */
const HARMLESS = new RegExp(
  "^(LANG|LANGUAGE|LC_\\w+|TZ|TERM|COLUMNS|LINES|CI|DEBUG|NO_COLOR|FORCE_COLOR|CLICOLOR\\w*|GREP_COLORS?|TIMEFORMAT|" +
    "GH_(REPO|HOST|FORCE_TTY|NO_\\w+)|GIT_(OPTIONAL_LOCKS|TERMINAL_PROMPT)|AWS_(PROFILE|\\w*REGION)|HOMEBREW_NO_\\w+|" +
    "PG(HOST|PORT|USER|PASSWORD|DATABASE|SSLMODE)|MYSQL_PWD|NODE_ENV|\\w*(_TOKEN|_KEY|_KEY_ID|_SECRET|_URL))$",
);

/** Whether the setting is known to change nothing that matters, even when a program sees it. */
export function isHarmless(name: string, value: string): boolean {
  return HARMLESS.test(name) || (name.endsWith("PAGER") && (value === "" || value === "cat"));
}

/** Whether the setting could turn any later program into another. Most of these are exported already. */
export function isSteering(name: string, value: string): boolean {
  return STEERING.test(name) && !isHarmless(name, value);
}

/** These send a command's changes elsewhere than its words say. */
const DIVERTING = new RegExp(
  "^(GIT_(DIR|WORK_TREE|INDEX_FILE)|GLOBIGNORE|BASHOPTS|CDPATH|npm_config_(global|prefix|location)|" +
    "PIP_(TARGET|PREFIX|USER|ROOT|PYTHON)|UV_(SYSTEM_PYTHON|PROJECT\\w*)|POETRY_VIRTUALENVS_CREATE)$",
  "i",
);

export function isDiverting(name: string): boolean {
  return DIVERTING.test(name);
}
