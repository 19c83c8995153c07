/** Rows as the interpreter uses them: with their lists split, with what they inherit, and all of one shape, for speed. */
import { type CommandEffect, isBounded, isEffect } from "./command.ts";
import type { Row, Spec, Table } from "./row.ts";

type Lists = "takes" | "attached" | "runs" | "outputs" | "chdir" | "forces" | "widens";
type Copied =
  | "is"
  | "writes"
  | "opaque"
  | "reach"
  | "prints"
  | "unless"
  | "style"
  | "upTo"
  | "wraps"
  | "reader"
  | "changes"
  | "risk"
  | "venv"
  | "forcing";

export type Program = Pick<Spec, Copied> & Readonly<Record<Lists, readonly string[]>> & {
  /** Its effect before its operands and its reader are looked at. */
  readonly effect: CommandEffect;
  /** It reads, whatever it is given. */
  readonly harmless: boolean;
  /** Some option would make it do more, so an argument that could be any option is a doubt. */
  readonly optionsMatter: boolean;
  readonly when: readonly { readonly names: readonly string[]; readonly program: Program }[];
  /** The options in `when`. */
  readonly choosing: readonly string[];
  readonly only?: readonly string[];
  readonly matching?: readonly [RegExp, Program];
  readonly beyond?: Program;
  readonly sub?: Lookup;
  /** Absent for a group, whose next word is looked at. */
  readonly otherwise?: Program;
};

export type Lookup = (name: string) => Program | undefined;
type Heritage = Pick<Program, Lists | "style" | "reach" | "risk">;

const NO_OPTIONS = { takes: [], attached: [], runs: [], outputs: [], chdir: [], forces: [], widens: [] };

export function specOf(row: Row): Spec {
  return typeof row !== "string" ? row : isEffect(row) ? { is: row } : { is: "destroy", risk: row };
}

function compile(row: Row, parent?: Heritage): Program {
  const spec = specOf(row);
  const { changes, venv, forcing, risk = parent?.risk } = spec;
  const { is, writes, opaque, prints, unless, upTo, wraps, reader, style = parent?.style, reach = parent?.reach } =
    spec;
  const list = (key: Lists): string[] => [...spec[key]?.split(" ") ?? [], ...parent?.[key] ?? []];
  const [attached, runs, outputs, chdir] = [list("attached"), list("runs"), list("outputs"), list("chdir")];
  const takes = [...list("takes"), ...outputs, ...chdir];
  const widens = list("widens");
  const own = {
    takes,
    attached,
    runs,
    outputs,
    chdir,
    forces: list("forces"),
    widens,
    style,
    reach,
    risk: isBounded(risk) ? undefined : risk,
  };
  const handedDown = spec.local ? { ...own, ...NO_OPTIONS } : own;
  const when = Object.entries(spec.when ?? {}).map(([names, other]) => ({
    names: names.split(" "),
    program: compile(other, own),
  }));
  const beyond = spec.beyond && compile(spec.beyond, own);
  const matching = spec.matching && [spec.matching[0], compile(spec.matching[1], own)] as const;
  const worsening = when.filter(({ program }) =>
    program.is === "destroy" && (is !== "destroy" || program.risk !== risk)
  );
  const forces = [...own.forces, ...widens, ...worsening.flatMap(({ names }) => names)];
  const choosing = when.flatMap(({ names }) => names);
  const only = spec.only?.split(" ");
  const effect = writes || changes ? "read" : is ?? (spec.otherwise === "group" ? "run" : "read");
  const sub = spec.sub && lookup([spec.sub], handedDown);
  const otherwise = sub && spec.otherwise !== "group" ? compile(spec.otherwise ?? "run", handedDown) : undefined;
  const harmless = effect === "read" && !writes && !reader && !opaque && !beyond && !matching && !changes &&
    when.length === 0;
  const optionsMatter = runs.length + outputs.length > 0 || reader !== undefined || wraps !== undefined ||
    only !== undefined ||
    when.some(({ program }) => !program.harmless);
  // deno-fmt-ignore
  return {
    is, writes, opaque, reach, prints, unless, style, upTo, wraps, reader, takes, attached, runs, outputs, chdir,
    effect, harmless, optionsMatter, when, beyond, sub, otherwise, changes, risk, venv, forcing, forces, widens,
    choosing, only, matching,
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
