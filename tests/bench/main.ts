/** `npm run bench -- [options] [parts]`. `docs/benchmarks.md` lists both. */
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { features } from "./features.ts";
import { guard } from "./guard.ts";
import { loading } from "./loading.ts";
import { snapshots } from "./snapshots.ts";
import { history } from "./history.ts";
import { jail } from "./jail.ts";
import { proof } from "./proof.ts";
import { records } from "./records.ts";
import { reducers } from "./reducers.ts";

const { values, positionals } = parseArgs({
  args: Deno.args,
  options: {
    commands: { type: "string" },
    cases: { type: "string" },
    loop: { type: "boolean" },
    copy: { type: "boolean" },
    clone: { type: "string" },
    check: { type: "string" },
  },
  allowPositionals: true,
});
const parts = {
  guard: () => guard(values.commands),
  reducers,
  loading,
  features,
  records,
  snapshots,
  jail,
  proof: () => proof(values),
  history: () => history(values),
};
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
