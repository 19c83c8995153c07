/** A Claude Code `PreToolUse` hook that holds the agent to one of pi-gearbox's modes: `claude_code_hook.ts arch`. */
import { resolve } from "node:path";
import { BUILTIN_CONFIG, classifyCommand, judgeToolCall, siteOf, type ToolCall } from "../mod.ts";

interface HookInput {
  cwd: string;
  tool_name: string;
  tool_input: { command?: string; file_path?: string };
}

const mode = BUILTIN_CONFIG.modes.find((each) => each.mode === (Deno.args[0] ?? "code"));
if (!mode) {
  console.error(`There is no mode ${Deno.args[0]}.`);
  Deno.exit(2); // Claude Code blocks the call on this code.
}

const { cwd, tool_name, tool_input }: HookInput = await new Response(Deno.stdin.readable).json();
const place = { cwd, home: Deno.env.get("HOME") ?? "/", tempDir: "/tmp" };
const call: ToolCall = tool_name === "Bash"
  ? { tool: "bash", command: classifyCommand(tool_input.command ?? "", place) }
  : { tool: "write", paths: [{ path: resolve(cwd, tool_input.file_path ?? ""), kind: "file" }] };

// No jail is given, so what would need one is blocked. Printing nothing leaves the call to Claude Code's own rules.
const verdict = judgeToolCall(call, { mode, site: siteOf(place) });
if (verdict.type === "block") {
  const decision = { permissionDecision: "deny", permissionDecisionReason: verdict.reason };
  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", ...decision } }));
}
