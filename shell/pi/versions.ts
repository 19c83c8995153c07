/**
 * All that differs between Pi's versions. Each feature is found out by itself, from what is there or from an event that
 * has been seen, and nothing that a promise needs waits for an event that may never come.
 */
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath, pathToFileURL } from "node:url";
import { BUILTIN_CONFIG } from "../../mod.ts";
import { expandHome, realPath } from "../runtime/mod.ts";
import type { BeforeCompact, Compaction, Context, Message, Pi, Reply } from "./types.ts";

function valuesOfModeFlag(): string[] {
  return process.argv.filter((_, i) => process.argv[i - 1] === "--mode");
}

export function outputMode(ctx: Context): string {
  return ctx.mode ?? valuesOfModeFlag().findLast((value) => value === "json" || value === "rpc") ??
    (ctx.hasUI ? "tui" : "print");
}

/** `--mode` is Pi's own flag, and Pi exits if two extensions register one name, so it is claimed only when used. */
export function registerFlags(pi: Pi): void {
  const description = `Start in this mode: ${BUILTIN_CONFIG.modes.map(({ mode }) => mode).join(", ")}`;
  pi.registerFlag("agent-mode", { type: "string", description });
  if (process.argv.some((arg) => arg.startsWith("--mode="))) pi.registerFlag("mode", { type: "string" });
}

/** Pi 0.73 drops `--mode plan` silently; later ones refuse it. */
export function flagMode(pi: Pi): string | undefined {
  const given = [pi.getFlag("agent-mode"), pi.getFlag("mode"), ...valuesOfModeFlag()];
  return given.find((value): value is string => typeof value === "string" && !["text", "json", "rpc"].includes(value));
}

/** Versions differ on a leading `@`, on odd spaces and on file URLs, so a path is judged in every way that one reads it. */
export function toolPaths(cwd: string, given: string): string[] {
  const tidied = given.replace(/^@/, "").replace(/[\u00A0\u2000-\u200A\u202F\u205F\u3000]/g, " ");
  const spellings = [given, tidied].flatMap((path) =>
    path.startsWith("file:///") ? [fileURLToPath(path), path] : [expandHome(path)]
  );
  // Pi 0.73 leaves the `..` of an absolute path to the file system.
  return [...new Set(spellings.flatMap((path) => [resolve(cwd, path), ...path.startsWith("/") ? [path] : []]))];
}

/** Why loops cannot run in this Pi, if it lacks something without which they could not be stopped. */
export function lacksForLoops(pi: Pi, ctx: Context): string | undefined {
  const needed = { "ctx.abort": ctx.abort, "ctx.isIdle": ctx.isIdle, "pi.sendUserMessage": pi.sendUserMessage };
  const missing = [
    ...Object.entries(needed).filter(([, value]) => typeof value !== "function").map(([name]) => name),
    ..."signal" in ctx ? [] : ["ctx.signal"],
  ];
  return missing.length > 0
    ? `This Pi lacks ${missing.join(" and ")}, so a loop could not be stopped in it. Update Pi.`
    : undefined;
}

/**
 * Calls `rewrite` once for each request. Where Pi has system messages in mid-conversation, a change made in `context`
 * would fold them into the first and cost the cache, so there it is made in `context_with_system`.
 */
export function onContext(pi: Pi, rewrite: (messages: Message[], ctx: Context) => Promise<Message[]>): void {
  let withSystem: boolean | undefined;
  let deferred = false;
  pi.on("context", async (event, ctx) => {
    if (deferred) withSystem = false;
    const isSystem = (entry: { type: string; message?: Message }): boolean => entry.message?.role === "system";
    deferred = withSystem ?? ctx.sessionManager.getBranch().filter(isSystem).length > 1;
    return deferred ? undefined : { messages: await rewrite(event.messages, ctx) };
  });
  pi.on("context_with_system", async (event, ctx) => {
    const isDue = deferred;
    [withSystem, deferred] = [true, false];
    return isDue ? { messages: await rewrite(event.messages, ctx) } : undefined;
  });
}

/** A module of the running Pi, which is loaded already. Importing it by name would make Pi transpile this bundle. */
async function ownModule<T>(name: "pi-coding-agent" | "pi-ai"): Promise<T | undefined> {
  const cli = realPath(process.argv[1] ?? "/");
  const folders = createRequire(cli).resolve.paths(name) ?? [];
  const candidates = name === "pi-ai"
    ? folders.flatMap((folder) =>
      ["@mariozechner", "@earendil-works"].map((scope) => join(folder, scope, name, "dist/index.js"))
    )
    : existsSync(join(dirname(cli), "core/compaction"))
    ? [join(dirname(cli), "index.js")]
    : [];
  const path = candidates.find((each) => existsSync(each));
  return path === undefined ? undefined : await import(pathToFileURL(path).href);
}

type Registry = Context["modelRegistry"];
type Asked = Parameters<Registry["streamSimple"]>;

async function authOf(registry: Registry, model: Asked[0]): Promise<{ apiKey?: string; headers?: object }> {
  const auth = await registry.getApiKeyAndHeaders(model);
  if (!auth.ok) throw new Error(auth.error);
  return { apiKey: auth.apiKey, headers: auth.headers };
}

/** One request of the package's own. */
export async function askModel(
  registry: Registry,
  model: Asked[0],
  context: Asked[1],
  signal: AbortSignal,
): Promise<Reply> {
  if (typeof registry.streamSimple === "function") return registry.streamSimple(model, context, { signal }).result();
  if (typeof registry.complete === "function") return registry.complete(model, context, { signal });
  const ai = await ownModule<{ completeSimple(...args: unknown[]): Promise<Reply> }>("pi-ai");
  if (!ai) throw new Error("this Pi lets no extension ask a model");
  return ai.completeSimple(model, context, { ...await authOf(registry, model), signal });
}

/**
 * A Pi that does not say why it compacts also says nothing when that fails, and cannot be made to stop. There the
 * compaction is run from here, with Pi's own code. The result is undefined where Pi should do it itself.
 */
export async function compactInView(
  pi: Pi,
  event: BeforeCompact,
  ctx: Context,
  signal: AbortSignal,
): Promise<Compaction | undefined> {
  const host = event.reason === undefined &&
    await ownModule<{ compact(...args: unknown[]): Promise<Compaction> }>("pi-coding-agent");
  if (!host || !ctx.model) return undefined;
  const { apiKey, headers } = await authOf(ctx.modelRegistry, ctx.model);
  return host.compact(
    event.preparation,
    ctx.model,
    apiKey,
    headers,
    event.customInstructions,
    signal,
    pi.getThinkingLevel(),
  );
}
