/** What can be told of the extension that provides `subagent`. */
import { constants, copyFileSync, existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { agentDir, isOurs, PACKAGE_ROOT } from "./own_files.ts";
import { type Pi, type Reply, usedBy } from "./types.ts";

const NO_TOOL = "Orchestrator mode delegates with a `subagent` tool, and there is none. " +
  "On Pi 1.x, run `pi install npm:pi-subagents`; on any Pi, install its example in examples/extensions/subagent.";

export function isSubagent(): boolean {
  return [process.env.PI_IS_SUBAGENT, process.env.PI_SUBAGENT_CHILD].some((value) =>
    value && !/^(0|false)$/i.test(value)
  );
}

function provider(pi: Pi): "none" | "example" | "other" {
  const tool = pi.getAllTools().find(({ name }) => name === "subagent");
  if (!tool || !pi.getActiveTools().includes("subagent")) return "none";
  const fields = Object.keys((tool.parameters as { properties?: object }).properties ?? {});
  return fields.includes("confirmProjectAgents") && !fields.includes("action") ? "example" : "other";
}

/** Only Pi's example always starts a new Pi, and that loads this package only if it is installed for the user. */
export function childrenAreGated(pi: Pi): boolean {
  const own = pi.getCommands().find(({ source, sourceInfo }) => source === "extension" && isOurs(sourceInfo.path));
  return provider(pi) === "example" && own?.sourceInfo.scope === "user";
}

/** Pi's example looks only in the agent directory. Other extensions find the agents through the manifest. */
export function lookForSubagents(pi: Pi): { obstacle?: string; missing: string[] } {
  const found = provider(pi);
  const files = found === "example" ? readdirSync(join(PACKAGE_ROOT, "agents")) : [];
  const missing = files.filter((file) => !existsSync(join(agentDir(), "agents", file)));
  return {
    obstacle: found === "none" ? NO_TOOL : undefined,
    missing: missing.map((file) => file.replace(/\.md$/, "")),
  };
}

export function copyAgents(names: readonly string[]): string {
  const folder = join(agentDir(), "agents");
  mkdirSync(folder, { recursive: true });
  for (const name of names) {
    copyFileSync(join(PACKAGE_ROOT, "agents", `${name}.md`), join(folder, `${name}.md`), constants.COPYFILE_EXCL);
  }
  return folder;
}

type Spent = Partial<Record<"input" | "output" | "cacheRead" | "cacheWrite" | "cost", number>>;

/** What a tool's own models used: as Pi reports it, or as the subagent extensions put it in their details. */
export function usedByTool(
  { usage, details }: { usage?: Reply["usage"]; details?: unknown },
): { tokens: number; cost: number } | undefined {
  if (usage) return usedBy(usage);
  const results = (details as { results?: { usage?: Spent }[] } | undefined)?.results;
  if (!Array.isArray(results)) return undefined;
  const total = (...keys: (keyof Spent)[]): number =>
    results.flatMap((result) => keys.map((key) => Number(result?.usage?.[key]) || 0)).reduce((a, b) => a + b, 0);
  return { tokens: total("input", "output", "cacheRead", "cacheWrite"), cost: total("cost") };
}
