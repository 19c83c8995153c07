/** POSIX paths. The only module that imports `node:path`, and only what `@std/path/posix` also has. */
import { posix } from "node:path";

export const { basename, dirname, join } = posix;

/** `path` made absolute and normal. `base` must be absolute, so that the process's own directory is never read. */
export function absolute(base: string, path: string): string {
  const whole = path.startsWith("/") ? path : `${base}/${path}`;
  const joined = /\/(\.{0,2}\/|\.{1,2}$)/.test(whole) ? posix.normalize(whole) : whole;
  return joined.length > 1 && joined.endsWith("/") ? joined.slice(0, -1) : joined;
}

/** Whether `path` is `folder` or lies inside it. Both are absolute and normal. */
export function isWithin(path: string, folder: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/" || folder === "/");
}

/** `path` from `folder` if it lies inside, otherwise as it is. */
export function shortPath(path: string, folder: string): string {
  return isWithin(path, folder) ? path.slice(folder === "/" ? 1 : folder.length + 1) || "." : path;
}
