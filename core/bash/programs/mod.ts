/** All that is known of programs, one table for each family. A program that is in none is `run`. */
import type { Risk } from "../command.ts";
import { specOf } from "../program.ts";
import type { Table } from "../row.ts";
import { CLOUD } from "./cloud.ts";
import { CONTAINERS } from "./containers.ts";
import { DATABASES } from "./databases.ts";
import { FILES } from "./files.ts";
import { FORGES } from "./forges.ts";
import { GIT } from "./git.ts";
import { GO } from "./go.ts";
import { JS } from "./js.ts";
import { JVM } from "./jvm.ts";
import { NETWORK } from "./network.ts";
import { PHP } from "./php.ts";
import { PYTHON } from "./python.ts";
import { RUBY } from "./ruby.ts";
import { RUST } from "./rust.ts";
import { SYSTEM } from "./system.ts";
import { TEXT } from "./text.ts";
import { TOOLCHAINS } from "./toolchains.ts";

/** Gives a family the risk that its programs have unless they name another. */
function atRisk(risk: Risk, table: Table): Table {
  return Object.fromEntries(Object.entries(table).map(([names, row]) => [names, { risk, ...specOf(row) }]));
}

export const TABLES: readonly Table[] = [
  atRisk("service", CLOUD),
  atRisk("service", CONTAINERS),
  atRisk("service", DATABASES),
  FILES,
  atRisk("service", FORGES),
  GIT,
  GO,
  JS,
  JVM,
  atRisk("service", NETWORK),
  PHP,
  PYTHON,
  RUBY,
  RUST,
  atRisk("system", SYSTEM),
  TEXT,
  TOOLCHAINS,
];
