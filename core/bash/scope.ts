/** What is known of the shell's own state at one point of a script: where it may be, and what its variables hold. */
import { ANY, either, PATH } from "./unknown.ts";

export interface Scope {
  /** Every directory that the shell may be in, since a `cd` can fail or be skipped. */
  readonly cwd: readonly string[];
  /** Variables that the script has set, and its functions as `name()`. */
  readonly variables: ReadonlyMap<string, string>;
}

/** A scope is copied at each assignment, so its size is capped to keep a long script linear. */
export const MAX_VARIABLES = 64;
const MAX_DIRECTORIES = 4;

export function withVariable(scope: Scope, name: string, value: string): Scope {
  if (scope.variables.get(name) === value) return scope;
  return { cwd: scope.cwd, variables: new Map(scope.variables).set(name, value) };
}

/** What holds whichever of two ways the script went. It is `a` itself when `b` adds nothing. */
export function merge(a: Scope, b: Scope): Scope {
  if (a === b) return a;
  let merged = a;
  if (a.cwd !== b.cwd && a.cwd[0] !== PATH && b.cwd.some((folder) => !a.cwd.includes(folder))) {
    const cwd = [...new Set([...a.cwd, ...b.cwd])];
    merged = { cwd: cwd.length > MAX_DIRECTORIES || cwd.includes(PATH) ? [PATH] : cwd, variables: a.variables };
  }
  if (a.variables === b.variables) return merged;
  const variables = new Map<string, string>();
  let changed = false;
  for (const name of new Set([...a.variables.keys(), ...b.variables.keys()])) {
    // A variable that only one way set is empty on the other.
    const value = either(a.variables.get(name) ?? "", b.variables.get(name) ?? "");
    variables.set(name, value);
    changed ||= value !== a.variables.get(name);
  }
  return changed ? { cwd: merged.cwd, variables } : merged;
}

/** The scope for code that runs at some later time, such as a function's body. */
export function forget(scope: Scope): Scope {
  const entries = [...scope.variables].map(([name, value]) => [name, name.endsWith("()") ? value : ANY] as const);
  return { cwd: [PATH], variables: new Map(entries) };
}
