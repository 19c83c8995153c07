/** Where tools keep what they can make again. */
import type { Disk } from "../bash/command.ts";
import { absolute, isWithin, join } from "../util/path.ts";
import type { Environment } from "./jail.ts";
import type { Site } from "./rules.ts";

const words = (text: string): string[] => text.split(" ");

/**
 * Caches under home, by the program that fills them. A folder that also holds programs or settings, as `.cargo` and
 * `.gradle` do, is opened only in part. `sh` stands for what every machine has.
 */
const HOME_CACHES: Readonly<Record<string, string>> = {
  sh: ".cache",
  xcrun: "Library/Caches Library/Developer/Xcode/DerivedData Library/pnpm/store",
  npm: ".npm",
  pnpm: ".local/share/pnpm/store .local/state/pnpm",
  yarn: ".yarn/berry",
  bun: ".bun/install/cache",
  cargo: ".cargo/registry .cargo/git",
  go: "go/pkg",
  java: ".m2/repository .m2/wrapper .gradle/caches .gradle/wrapper .gradle/daemon .gradle/native .gradle/.tmp",
  sbt: ".ivy2/cache .sbt/boot",
  dotnet: ".nuget/packages .local/share/NuGet",
  mix: ".hex/packages",
  composer: ".composer/cache",
  bundle: ".bundle/cache",
  dart: ".pub-cache/hosted .pub-cache/hosted-hashes",
  ccache: ".ccache",
};

/** Variables that move a cache, each with the caches' places under the folder that it names. */
const MOVED: Readonly<Record<string, string>> = {
  XDG_CACHE_HOME: ".",
  npm_config_cache: ".",
  NPM_CONFIG_CACHE: ".",
  YARN_CACHE_FOLDER: ".",
  DENO_DIR: ".",
  PIP_CACHE_DIR: ".",
  UV_CACHE_DIR: ".",
  CCACHE_DIR: ".",
  GOCACHE: ".",
  GOMODCACHE: ".",
  GOPATH: "pkg",
  CARGO_HOME: "registry git",
  GRADLE_USER_HOME: "caches wrapper daemon native .tmp",
};

/** Where tools keep state under home. Each gets an overlay when home as a whole cannot. */
export const HOME_STATE: readonly string[] = words(
  ".cache .config .local .npm .yarn .bun .deno .cargo .rustup go .gradle .m2 .nuget .dotnet .mix .hex .composer .gem .swiftpm",
);

/** With no overlay, those of these that git ignores are written for real. */
const PROJECT_CACHES = [
  "node_modules/.cache node_modules/.vite node_modules/.vite-temp .next .nuxt .turbo .svelte-kit .parcel-cache coverage",
  "__pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .hypothesis target .gradle .build _build .zig-cache .phpunit.cache",
].flatMap(words);

/** macOS never has an overlay, so a build needs these too. */
const BUILD_FOLDERS = words("dist build out obj DerivedData");

/** The tools' caches, as they are named. `has` can leave out those of programs that the machine lacks. */
export function cacheFolders(
  { home, project: [root] }: Site,
  env: Environment,
  has: (program: string) => boolean = () => true,
): string[] {
  const under = (folder: string, names: string): string[] => words(names).map((name) => absolute(folder, name));
  const usual = Object.entries(HOME_CACHES).flatMap(([program, names]) => has(program) ? under(home, names) : []);
  const moved = Object.entries(MOVED).flatMap(([variable, names]) => {
    const folder = env[variable]?.split(":")[0];
    return folder?.startsWith("/") ? under(folder, names) : [];
  });
  // A variable that names home, or a place in the project, makes no cache of it.
  const isApart = (path: string): boolean => !isWithin(home, path) && !isWithin(root, path) && !isWithin(path, root);
  return [...new Set([...usual, ...moved.filter(isApart)])];
}

/** The project's folders. A repository of dotfiles does not make all of home the project. */
export function workFolders({ project, home, cwd }: Site): readonly [string, ...string[]] {
  return isWithin(home, project[0]) ? [cwd] : project;
}

/**
 * The folders in which a `contained` jail lets writes last, as they are named: a cache may be a link, or not exist yet.
 * Protected paths stay closed inside them, and so does a home that lies in the temp directory.
 */
export function lastingFolders(site: Site, writable: readonly string[] = [], env: Environment = {}): string[] {
  return [...new Set([...workFolders(site), ...site.tempDirs, ...cacheFolders(site, env), ...writable])];
}

/** The project's folders that a jail with no overlay may open, if git ignores them. A link could lead anywhere. */
export function cacheCandidates({ project: [root], cwd }: Site, disk: Disk, onMac: boolean): string[] {
  const names = onMac ? [...PROJECT_CACHES, ...BUILD_FOLDERS] : PROJECT_CACHES;
  const folders = [...new Set([root, cwd])].flatMap((folder) => names.map((name) => join(folder, name)));
  // A mount needs a folder that exists. A profile's rule does not.
  return folders.filter((path) => (onMac || disk.isDirectory(path)) && disk.realPath(path) === path);
}

/** What becomes of a path that a command has changed in home, so that only caches reach the next command. */
export function fateOf(path: string, isFolder: boolean, caches: readonly string[]): "keep" | "enter" | "drop" {
  if (!isFolder) return "drop";
  return caches.includes(path) ? "keep" : caches.some((cache) => isWithin(cache, path)) ? "enter" : "drop";
}
