/** Where Pi and this package keep their files. */
import { statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { BUILTIN_CONFIG, type HostFiles } from "../../mod.ts";
import { expandHome, realPath } from "../runtime/mod.ts";
import type { Context } from "./types.ts";

/** What Pi loads code or permissions from, in its agent directory and in a project's `.pi`. */
const LOADED = ["settings.json", "trust.json", "mcp.json", "extensions", "npm", "git", "bin", "sessions"];

export const CONFIG_FOLDER = ".pi/modes";

const BUNDLE = realPath(fileURLToPath(import.meta.url));
export const PACKAGE_ROOT = dirname(dirname(BUNDLE));

export function agentDir(): string {
  return resolve(expandHome(process.env.PI_CODING_AGENT_DIR || "~/.pi/agent"));
}

export function dataFolder(): string {
  return join(agentDir(), "gearbox");
}

export function isOurs(path: string): boolean {
  return [dirname(BUNDLE), join(PACKAGE_ROOT, "extension")].includes(dirname(realPath(path)));
}

export function piFiles({ cwd, sessionManager }: Context, root: string): HostFiles {
  const session = sessionManager.getSessionFile();
  const inProject = [...new Set([realPath(cwd), root])].map((folder) => join(folder, ".pi"));
  const loaded = [agentDir(), ...inProject].flatMap((folder) => LOADED.map((name) => join(folder, name)));
  return {
    loaded: [PACKAGE_ROOT, ...loaded, ...session ? [session] : []],
    folders: [join(homedir(), ".pi"), agentDir(), ...inProject],
    secrets: ["auth.json", "oauth.json", "models.json"].map((name) => join(agentDir(), name)),
    logs: [join(agentDir(), "sessions"), ...session ? [dirname(session), session] : []],
  };
}

/** The bundle holds the built-in modes, so only a file that is newer than it need be read. */
export function editedModes(): string[] {
  const modified = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const built = modified(BUNDLE);
  return BUILTIN_CONFIG.modes.map(({ mode }) => `${PACKAGE_ROOT}/modes/${mode}.md`).filter((path) =>
    modified(path) > built
  );
}
