/** Database clients: a query is a read, and other SQL is not. */
import { type CommandEffect, worse } from "../command.ts";
import { valuesOf } from "../options.ts";
import { ANY, FETCHED, isKnown, NUMBER } from "../unknown.ts";
import { type Call, files, type Finding } from "./reader.ts";

const QUOTED = /'(?:[^'\\]|\\[^'])*'|"[^"\\]*"|`[^`]*`|--\s.*|\/\*(?!!)[^]*?(?:\*\/|$)/g;
const CHANGE = /^(insert|update|delete|drop|alter|create|truncate|replace|merge|grant|revoke|vacuum|reindex|rename)\b/;
/** A file of SQL is nearly always a schema, a migration or a dump. */
const FROM_FILE = /^(\\(ir?|include\w*|\.)|source|\.(read|import|restore)|\\?copy \S+( ?\(.*\))? from)( |$)/;
const NESTED_CHANGE = /\b(insert\s+into|delete\s+from|merge\s+into|update\s+\S+\s+set)\b/;
const QUERY = /^(\(|select\b|with\b|values\b|table\b|show\b|desc\b|describe\b|explain\b|use\b)/;
const INSPECTION = new RegExp(
  "^(\\\\(d\\w*|l|x|z|conninfo|timing)\\+?( [\\w.* ]*)?|" +
    "\\.(tables|schema|fullschema|indexes|indices|databases|headers?|mode|width|dump|dbinfo)( [\\w%* -]*)?|" +
    "pragma \\w+\\.?\\w*(_x?info|_list|_check)( ?\\([\\w ]*\\))?|pragma \\w+_(version|mode|count|size|keys))$",
);
/** Keywords and built-in functions that may stand before a bracket. Any other function could change data. */
const PURE = new RegExp(
  "^(select|from|where|and|or|not|in|as|on|join|using|exists|any|all|over|filter|values|by|when|then|else|union|explain|" +
    "distinct|count|sum|avg|min|max|total|abs|round|floor|ceil|cast|coalesce|nullif|ifnull|if|iif|greatest|least|length|" +
    "lower|upper|substr|substring|instr|trim|left|right|replace|concat|printf|hex|typeof|now|date|time|datetime|strftime|" +
    "julianday|extract|age|date_\\w+|to_\\w+|split_part|row_number|rank|lag|lead|\\w+_agg|group_concat|unnest|version|" +
    "jsonb?_\\w+|current_\\w+|database|pg_\\w*size\\w*|pg_get_\\w+|pragma_table_info|numeric|decimal|varchar)$",
);

function effectOf(text: string): CommandEffect {
  const bare = text.replaceAll(NUMBER, "1").replace(QUOTED, (quoted) => isKnown(quoted) ? " " : quoted).toLowerCase();
  let effect: CommandEffect = isKnown(bare) && !/['"`$]/.test(bare) ? "read" : "run";
  for (const each of bare.replace(/^[.\\].*/gm, ";$&;").split(";")) {
    const statement = each.trim().replace(/\s+/g, " ");
    if (statement === "" || INSPECTION.test(statement)) continue;
    if (CHANGE.test(statement) || FROM_FILE.test(statement) || NESTED_CHANGE.test(statement)) return "destroy";
    const calls = statement.match(/\b\w+(?= ?\()/g) ?? [];
    const plain = QUERY.test(statement) && !/\binto\b|\\(?!g$)/.test(statement);
    if (!plain || !calls.every((name) => PURE.test(name))) effect = "run";
  }
  return effect;
}

/** Input that is wholly unknown comes from a file or another program. */
function effectOfInput(stdin: string): CommandEffect {
  return stdin === ANY || stdin === FETCHED ? "destroy" : effectOf(stdin);
}

export function sql({ args, stdin }: Call): Finding {
  const given = valuesOf(args, ["-c", "--command", "-e", "--execute", "-q", "-Q", "--query"]).filter(Boolean);
  return { effect: given.length > 0 ? given.map(effectOf).reduce(worse) : effectOfInput(stdin) };
}

export function sqlite({ args, stdin }: Call): Finding {
  const [database = ":memory:", ...given] = args.operands;
  const statements = [...valuesOf(args, ["-cmd", "-c"]), ...given];
  const effect = statements.length > 0 ? statements.map(effectOf).reduce(worse) : effectOfInput(stdin);
  if (effect !== "destroy") return { effect };
  return {
    effect: "run",
    writes: files(database === ":memory:" ? [] : [database]),
    writing: "destroy",
    risk: "service",
  };
}
