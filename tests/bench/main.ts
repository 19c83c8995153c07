/** `npm run bench -- [--commands <folder with real.jsonl and awkward.jsonl>] [guard] [reducers] [loading] [features]` */
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { features } from "./features.ts";
import { guard } from "./guard.ts";
import { loading } from "./loading.ts";
import { snapshots } from "./snapshots.ts";
import { reducers } from "./reducers.ts";

const { values, positionals } = parseArgs({
  args: Deno.args,
  options: { commands: { type: "string" } },
  allowPositionals: true,
});
const parts = { guard: () => guard(values.commands), reducers, loading, features, snapshots };
const unknown = positionals.find((name) => !Object.hasOwn(parts, name));
if (unknown) {
  throw new Error(
    `There is no benchmark "${unknown}". Name some of ${
      Object.keys(parts).join(", ")
    }, or give a folder with --commands.`,
  );
}

console.log(`${cpus().length} × ${cpus()[0].model}`);
for (const name of positionals.length > 0 ? positionals : Object.keys(parts)) await parts[name]();
