/** What a session, with the sessions above it, finds out about a call and asks of its jail. */
import assert from "node:assert/strict";
import { confinementOf, filesAtRisk, pathspecsFor, screened, withSecrets, withTracked } from "../../core/calls.ts";
import { callOf, diskOf, rulesFor } from "../support/verdicts.ts";
import { World } from "../support/world.ts";

const DISK = diskOf(["/project/.env", "/project/a.pem", "/project/a.ts"]);
const stateOf = (flag, ceilings = []) => new World({ flag, ceilings }).state;
const found = (state, command) => withSecrets(state, callOf(command, DISK), DISK);

Deno.test("a child in yolo keeps the secrets of the session above it", () => {
  const [child, free] = [stateOf("yolo", [rulesFor("auto", { config: "secret_paths: '*.pem'" })]), stateOf("yolo")];
  const line = "git status; git grep x; grep -r x .";
  const call = found(child, line);
  assert.deepEqual([call, found(free, line)].map(({ searched }) => searched.map(({ path }) => path)), [
    ["/project/.env", "/project/a.pem"],
    [],
  ]);
  assert.deepEqual(
    ["git status; git grep x", "git status", "git add -A; git grep x"].map((each) =>
      pathspecsFor(child, found(child, each), DISK).length
    ),
    [2, 0, 0],
  );
  assert.deepEqual(withTracked(child, call, ["/project/.env.example", "/project/a.pem"]).tracked, ["/project/a.pem"]);
  assert.deepEqual([child, free].map((state) => filesAtRisk(state, callOf("cp a b"))), [["/project/b"], []]);
  const env = { A_TOKEN: "0123456789abcdef" };
  assert.deepEqual([child, free].map((state) => screened(state, call, env.A_TOKEN, env) === env.A_TOKEN), [
    false,
    true,
  ]);
});

Deno.test("each verdict has its confinement, and only a contained one opens parts of git", () => {
  const state = stateOf("auto");
  const jail = (command, kind) => {
    const { hidden, ...rest } = confinementOf(
      state,
      found(state, command),
      { type: "jail", kind, network: false },
      DISK,
    );
    return { ...rest, hides: hidden.filter((path) => path.startsWith("/project")).length };
  };
  assert.deepEqual([
    jail("git switch a", "contained"),
    jail("npm test", "contained"),
    jail("grep -r x", "read"),
    jail("npm test"),
  ], [
    { kind: "contained", opensConfig: true, opensHooks: true, hides: 0 },
    { kind: "contained", opensConfig: false, opensHooks: false, hides: 0 },
    { kind: "read", hides: 1 },
    { kind: "discard", network: false, hides: 0 },
  ]);
});
