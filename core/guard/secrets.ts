/** Which files hold credentials, and which calls name one. */
import type { CommandPart, Disk, Target } from "../bash/command.ts";
import { matchesAny } from "../util/glob.ts";
import { basename, isWithin, join, shortPath } from "../util/path.ts";
import { namedPaths } from "./file_tools.ts";
import { workFolders } from "./jail_caches.ts";
import { isGrantedPath, touches } from "./paths.ts";
import type { Rules, Site, ToolCall } from "./rules.ts";

/**
 * The usual stores under home, by the programs that have to read them in order to work. `.ssh` is apart, as its
 * settings and known hosts are no secret.
 */
const STORES: Readonly<Record<string, string>> = {
  "git gh glab": ".git-credentials .config/git/credentials .config/gh/hosts.yml .config/hub .config/glab-cli",
  "git gpg": ".gnupg/private-keys-v1.d",
  "git curl wget go pip uv poetry": ".netrc",
  "aws kubectl helm terraform": ".aws",
  "gcloud gsutil bq kubectl helm terraform": ".config/gcloud",
  "az kubectl helm terraform": ".azure",
  "kubectl helm terraform": ".kube/config",
  "terraform": ".terraform.d/credentials.tfrc.json",
  "docker podman": ".docker/config.json",
  "doctl": ".config/doctl",
  "vault": ".vault-token",
  "npm pnpm yarn bun": ".npmrc",
  "twine": ".pypirc",
  "cargo": ".cargo/credentials .cargo/credentials.toml",
  "gem bundle": ".gem/credentials",
  "psql pg_dump": ".pgpass",
  "mysql mysqldump": ".my.cnf",
  "pass": ".password-store",
  "": ".claude/.credentials.json .codex/auth.json .local/share/keyrings",
};
const SSH_PUBLIC = ["config", "config.d", "known_hosts*", "authorized_keys*", "allowed_signers", "*.pub", "agent"];

/** Programs and options that hand a `.env` to a process, and do not show it. */
const LOADS_ENV = /^(source|\.|dotenv|dotenvx|env-cmd)$/;
const ENV_OPTION = /^--env-?file/;

export type Store = { readonly path: string; readonly users: string };

export function storesOf({ home, secrets = [] }: Site): Store[] {
  return [
    ...Object.entries(STORES).flatMap(([users, names]) =>
      names.split(" ").map((name) => ({ path: join(home, name), users }))
    ),
    ...secrets.map((path) => ({ path, users: "" })),
  ];
}

export function isDotEnv(name: string): boolean {
  return /^\.env($|[.-])/i.test(name) && !/[.-](example|sample|template|dist|defaults|schema|tpl)($|\.)/i.test(name);
}

export function isSshKey(path: string, { home }: Site): boolean {
  const folder = join(home, ".ssh");
  return isWithin(path, folder) && !matchesAny(shortPath(path, folder).split("/")[0]!, SSH_PUBLIC);
}

export function pathsIn(folder: string, disk: Disk): string[] {
  return disk.list(folder).map((name) => join(folder, name));
}

/** Whether to read this is to read credentials. A search of the project is not, as the jail hides what is in it. */
export function isSecret(target: Target, rules: Rules): boolean {
  const [{ site, secret_paths = [] }, { path, kind }] = [rules, target];
  if (isGrantedPath(path, rules, "secret")) return false;
  const isSearch = kind === "tree" && !isWithin(path, workFolders(site)[0]);
  const lower = path.toLowerCase();
  const meets = (store: string): boolean =>
    isWithin(lower, store.toLowerCase()) || (isSearch && isWithin(store.toLowerCase(), lower));
  return isDotEnv(basename(path)) || isSshKey(path, site) || (isSearch && isWithin(site.home, path)) ||
    storesOf(site).some((store) => meets(store.path)) ||
    touches({ path, kind: isSearch ? "tree" : "file" }, secret_paths, site);
}

/** The first secret that a part names. */
export function secretOf({ mentions = [], verb, rest, forms }: CommandPart, rules: Rules): string | undefined {
  const loads = LOADS_ENV.test(verb[0] ?? "") || [...rest, ...forms.flat()].some((word) => ENV_OPTION.test(word));
  return mentions.find((target) => isSecret(target, rules) && !(loads && isDotEnv(basename(target.path))))?.path;
}

/** What a tool that shows files would read. */
export function readTargets(tool: string, input: unknown, locate: (path: string) => readonly string[]): Target[] {
  if (tool === "ls" || tool === "find") return [];
  const named = namedPaths(tool, input);
  if (tool !== "grep") return named.flatMap(locate).map((path) => ({ path, kind: "file" }));
  return (named.length > 0 ? named : ["."]).flatMap(locate).map((path) => ({ path, kind: "tree" }));
}

/** The secrets that are links, as into a repository of dotfiles: each as it is named, and where it leads. */
function linkedSecrets(site: Site, disk: Disk): (readonly [named: string, real: string])[] {
  const inside = (folder: string): string[] => pathsIn(folder, disk);
  const inHome = new Set(disk.list(site.home));
  const stores = [...storesOf(site).map(({ path }) => path), join(site.home, ".ssh")]
    .filter((path) => inHome.has(shortPath(path, site.home).split("/")[0]!));
  const envs = [...new Set([site.project[0], site.cwd])].flatMap(inside).filter((path) => isDotEnv(basename(path)));
  return [...stores, ...inside(join(site.home, ".ssh")), ...envs].map((path) => [path, disk.realPath(path)] as const)
    .filter(([named, real]) => named !== real);
}

/** A call's paths are real ones. This puts the name of a linked secret back, so that it is known for one. */
export function withSecretNames(call: ToolCall, site: Site, disk: Disk): ToolCall {
  const { command, reads } = call;
  if (!reads?.length && !command?.parts.some(({ mentions }) => mentions?.length)) return call;
  const links = linkedSecrets(site, disk);
  const rename = (target: Target): Target => {
    const [named, real] = links.find(([, real]) => isWithin(target.path, real)) ?? [];
    return named ? { ...target, path: named + target.path.slice(real!.length) } : target;
  };
  const parts = command?.parts.map((part) => ({ ...part, mentions: part.mentions?.map(rename) }));
  return { ...call, reads: reads?.map(rename), command: command && { ...command, parts: parts! } };
}
