/** All that is known of programs, one table for each family. A program that is in none is `run`. */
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

export const TABLES: readonly Table[] = [
  CLOUD,
  CONTAINERS,
  DATABASES,
  FILES,
  FORGES,
  GIT,
  GO,
  JS,
  JVM,
  NETWORK,
  PHP,
  PYTHON,
  RUBY,
  RUST,
  SYSTEM,
  TEXT,
  TOOLCHAINS,
];
