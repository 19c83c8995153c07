/**
 * A Claude Code `PreToolUse` hook that holds the agent to one of pi-gearbox's modes: `claude_code_hook.ts arch`.
 * `claude_code_settings.json` shows how to set it up.
 */
import { dirname, join, resolve } from "node:path";
import { BUILTIN_CONFIG, classifyCommand, judgeToolCall, siteOf, type ToolCall } from "../mod.ts";
import { DISK } from "../shell/runtime/mod.ts";

interface HookInput {
  cwd: string;
  tool_name: string;
  tool_input: { command?: string; file_path?: string; notebook_path?: string };
}

/** What Claude Code takes its hooks and permissions from, in a project's `.claude` and in the user's. */
const SETTINGS = ["settings.json", "settings.local.json", "hooks", "plugins"];

// The hook also runs with no permission but `--allow-env=HOME`. It then takes `cwd` for the root, and follows no links.
const may = (what: Deno.PermissionDescriptor): boolean => Deno.permissions.querySync(what).state === "granted";
const env = (variable: string): string | undefined =>
  may({ name: "env", variable }) && Deno.env.get(variable) || undefined;
const disk = may({ name: "read" }) ? DISK : undefined;
const real = (path: string): string => disk?.realPath(path) ?? path;

/** Why the call is refused, if it is. */
function objection(name: string, { cwd, tool_name, tool_input }: HookInput): string | undefined {
  const mode = BUILTIN_CONFIG.modes.find((each) => each.mode === name);
  if (!mode) throw new Error(`There is no mode ${name}.`);

  // `cwd` follows the agent's `cd`, while the project stays where Claude Code was started.
  const [root, home] = [real(env("CLAUDE_PROJECT_DIR") ?? cwd), real(env("HOME") ?? "/")];
  const place = { cwd: real(cwd), project: [root], home, tempDir: real(env("TMPDIR") ?? "/tmp"), disk };
  const own = real(env("CLAUDE_CONFIG_DIR") ?? join(home, ".claude"));
  const folders = [own, real(join(root, ".claude"))];
  const kept = [
    ...folders.flatMap((folder) => SETTINGS.map((file) => join(folder, file))),
    join(root, ".mcp.json"),
    join(home, ".claude.json"),
    dirname(import.meta.dirname!),
  ];
  const site = { ...siteOf(place), protectedPaths: [...kept, ...kept.map(real)], protectedFolders: folders };

  const file = tool_input.notebook_path ?? tool_input.file_path;
  const path = file === undefined ? undefined : real(resolve(cwd, file));
  const isFileTool = /^(Write|Edit|MultiEdit|NotebookEdit)$/.test(tool_name);
  // Claude Code keeps its plans in files, which it must be able to write in any mode.
  if (isFileTool && path?.endsWith(".md") && dirname(path) === join(own, "plans")) return undefined;
  const call: ToolCall = isFileTool
    ? { tool: "write", paths: path === undefined ? [] : [{ path, kind: "file" }] }
    : tool_name === "Bash" || tool_name === "Monitor"
    ? { tool: "bash", command: classifyCommand(tool_input.command ?? "", place) }
    : { tool: tool_name.toLowerCase() };

  // No jail is given, so what would need one is blocked.
  const verdict = judgeToolCall(call, { mode, site });
  return verdict.type === "block" ? verdict.reason : undefined;
}

try {
  const reason = objection(Deno.args[0] ?? "code", await new Response(Deno.stdin.readable).json());
  const decision = { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason };
  // Printing nothing leaves the call to Claude Code's own rules.
  if (reason !== undefined) console.log(JSON.stringify({ hookSpecificOutput: decision }));
} catch (error) {
  console.error(`The pi-gearbox hook failed: ${(error as Error).message}`);
  Deno.exit(2); // Claude Code blocks the call on this code, and lets it through on any other.
}
