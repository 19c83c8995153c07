/** Rows as the interpreter uses them: with their lists split, with what they inherit, and all of one shape, for speed. */
import type { CommandEffect } from "./command.ts";
import type { Row, Spec, Table } from "./row.ts";

type Lists = "takes" | "attached" | "runs" | "outputs" | "chdir";
type Copied = "is" | "writes" | "opaque" | "reach" | "prints" | "unless" | "style" | "upTo" | "wraps" | "reader";

export type Program = Pick<Spec, Copied> & Readonly<Record<Lists, readonly string[]>> & {
  /** Its effect before its operands and its reader are looked at. */
  readonly effect: CommandEffect;
  /** It reads, whatever it is given. */
  readonly harmless: boolean;
  /** Some option would make it do more, so an argument that could be any option is a doubt. */
  readonly optionsMatter: boolean;
  readonly when: readonly { readonly names: readonly string[]; readonly program: Program }[];
  readonly beyond?: Program;
  readonly sub?: Lookup;
  /** Absent for a group, whose next word is looked at. */
  readonly otherwise?: Program;
};

export type Lookup = (name: string) => Program | undefined;
type Heritage = Pick<Program, Lists | "style" | "reach">;

function compile(row: Row, parent?: Heritage): Program {
  const spec = typeof row === "string" ? { is: row } : row;
  const { is, writes, opaque, prints, unless, upTo, wraps, reader, style = parent?.style, reach = parent?.reach } =
    spec;
  const list = (key: Lists): string[] => [...spec[key]?.split(" ") ?? [], ...parent?.[key] ?? []];
  const [attached, runs, outputs, chdir] = [list("attached"), list("runs"), list("outputs"), list("chdir")];
  const takes = [...list("takes"), ...outputs, ...chdir];
  const own = { takes, attached, runs, outputs, chdir, style, reach };
  const handedDown = spec.local ? { takes: [], attached: [], runs: [], outputs: [], chdir: [], style, reach } : own;
  const when = Object.entries(spec.when ?? {}).map(([names, other]) => ({
    names: names.split(" "),
    program: compile(other, own),
  }));
  const beyond = spec.beyond && compile(spec.beyond, own);
  const effect = writes ? "read" : is ?? (spec.otherwise === "group" ? "run" : "read");
  const sub = spec.sub && lookup([spec.sub], handedDown);
  const otherwise = sub && spec.otherwise !== "group" ? compile(spec.otherwise ?? "run", handedDown) : undefined;
  const harmless = effect === "read" && !writes && !reader && !opaque && !beyond && when.length === 0;
  const optionsMatter = runs.length + outputs.length > 0 || reader !== undefined || wraps !== undefined ||
    when.some(({ program }) => !program.harmless);
  // deno-fmt-ignore
  return {
    is, writes, opaque, reach, prints, unless, style, upTo, wraps, reader, takes, attached, runs, outputs, chdir,
    effect, harmless, optionsMatter, when, beyond, sub, otherwise,
  };
}

/** Finds rows by name. A row is compiled when it is first used, as most never are. */
export function lookup(tables: readonly Table[], parent?: Heritage): Lookup {
  type Slot = { row: Row; program: Program | undefined };
  const exact = new Map<string, Slot>();
  const patterns: [RegExp, Slot][] = [];
  for (const [names, row] of tables.flatMap((table) => Object.entries(table))) {
    const slot = { row, program: undefined };
    for (const name of names.split(" ")) {
      if (name.includes("*")) {
        patterns.push([new RegExp(`^${name.replace(/[.+]/g, "\\$&").replaceAll("*", ".*")}$`), slot]);
      } else exact.set(name, slot);
    }
  }
  return (name) => {
    const slot = exact.get(name) ?? patterns.find(([pattern]) => pattern.test(name))?.[1];
    return slot && (slot.program ??= compile(slot.row, parent));
  };
}
