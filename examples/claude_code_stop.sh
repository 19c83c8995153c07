#!/bin/sh
# A Claude Code `Stop` hook that sends the agent back to work if `pi-gearbox prove`, given these arguments, does not
# find the work done. `claude_code_settings.json` shows how to set it up.
input=$(cat)
cli="$(cd "$(dirname "$0")/.." && pwd)/dist/lib/cli.js"
report=$(cd "$CLAUDE_PROJECT_DIR" && node "$cli" prove "$@" 2>&1)
code=$?
[ "$code" -eq 0 ] && exit 0
printf '%s\n' "$report" >&2

# On exit code 2, Claude Code gives the report to the agent. On 1, it shows it to the user and stops. The agent is sent
# back only once, and not for a mistake in the arguments, so that it cannot go round for ever.
printf '%s' "$input" | grep -Eq '"stop_hook_active": *true' && exit 1
[ "$code" -eq 2 ] || [ "$code" -eq 3 ] || exit 1
exit 2
