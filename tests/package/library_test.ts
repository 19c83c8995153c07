/** The worked example, the purity rule, and the session of format 1 that must always open. */
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import plugin from "../../tools/lint_plugin.ts";
import { ROOT, runWithInput } from "../support/machine.ts";
import { say } from "../support/model.ts";
import { onHosts } from "../support/scratch.ts";

Deno.test("the Claude Code hook denies what the mode would block", () => {
  const hook = (mode, tool_name, tool_input) => {
    const args = ["run", "--allow-env=HOME", join(ROOT, "examples/claude_code_hook.ts"), mode];
    const { stdout, status } = runWithInput(Deno.execPath(), args, { cwd: "/project", tool_name, tool_input });
    return stdout ? JSON.parse(stdout).hookSpecificOutput.permissionDecision : status;
  };
  assert.deepEqual(
    [
      hook("code", "Bash", { command: "git log | head" }),
      hook("code", "Bash", { command: "git push" }),
      hook("arch", "Edit", { file_path: "/project/a.md" }),
      hook("arch", "Write", { file_path: "a.ts" }),
      hook("typo", "Bash", {}),
    ],
    [0, "deny", 0, "deny", 2],
  );
});

Deno.test("the purity rule catches clocks, randomness, locales and I/O in core/, and only there", () => {
  const faults = (file, source) => Deno.lint.runPlugin(plugin, file, source).length;
  const impure = [
    "Date.now()",
    "Math.random()",
    "const { random } = Math",
    "posix.resolve('a')",
    "a.localeCompare(b)",
    "Deno.cwd()",
    "performance.now()",
    "import 'node:fs'",
    "import 'js-yaml'",
    "export * from '../../../../../shell/ui.ts'",
    "import('./a.ts')",
  ];
  assert.deepEqual(impure.filter((source) => faults("core/any/depth/at/all/a.ts", source) === 0), []);
  assert.deepEqual([
    faults("core/util/yaml.ts", "import 'js-yaml'; Math.max(1)"),
    faults("shell/core/a.ts", "Date.now()"),
    faults("tests/core/a.ts", "Deno.test()"),
  ], [0, 0, 0]);
});

Deno.test("the core and the runtime know no host, and a host uses only the entry points", () => {
  const faults = (file, source) => Deno.lint.runPlugin(plugin, file, source).length;
  assert.deepEqual([
    faults("core/a.ts", "const folder = '.pi/modes'"),
    faults("shell/runtime/a.ts", "// Restart Pi."),
    faults("shell/runtime/a.ts", "import('../pi/ui.ts')"),
    faults("shell/pi/a.ts", "import '../../core/step.ts'"),
    faults("shell/cli/a.ts", "import type { Driver } from '../runtime/driver.ts'"),
    faults("shell/pi/a.ts", "import '../../mod.ts'; import '../runtime/mod.ts'; import './ui.ts'; // Pi"),
    faults("core/a.ts", "const names = ['PI_GEARBOX_CEILING', 'pi-gearbox']"),
  ], [1, 1, 1, 1, 1, 0, 0]);
});

Deno.test("no module imports itself by way of others, not even for types", () => {
  const done = new Set();
  const visit = (file, trail) => {
    assert.ok(!trail.includes(file), [...trail.slice(trail.indexOf(file)), file].join("\n→ "));
    if (done.has(file)) return;
    for (const { fileName } of ts.preProcessFile(readFileSync(file, "utf8")).importedFiles) {
      if (/^\..*\.ts$/.test(fileName)) visit(join(file, "..", fileName), [...trail, file]);
    }
    done.add(file);
  };
  const sources = ["core", "shell"].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((name) => join(ROOT, folder, name))
  );
  for (const file of sources) if (file.endsWith(".ts")) visit(file, []);
  assert.ok(done.size > 100);
});

const WITH_RECORD = { files: { "docs/adr/0001.md": "# Use sums\n" } };

onHosts("a stored session of format 1 opens whole", WITH_RECORD, async (scratch, model) => {
  const stored = readFileSync(join(ROOT, "tests/fixtures/session_format_1.jsonl"), "utf8");
  const pi = await scratch.start([
    "--session",
    scratch.write(join(scratch.base, "session.jsonl"), stored.replaceAll("/project", scratch.dir)),
  ]);
  await pi.say("/loop-list");
  assert.doesNotMatch(pi.shown, /could not be read/);
  assert.equal(pi.status, "BUILD MODE · code");
  assert.match(pi.widget("plan"), /Plan 1\/2: add\(\) adds/);
  assert.match(pi.editor, /Loop 1: paused \(the limit of 1 iteration[^]*1 +continue +0\/1 .*Some work/);
  await pi.say("/mode status");
  await pi.sees(/Grants: make docs/);
  await pi.say("/plan more", say("More."));
  assert.match(
    model.text(),
    /The current plan[^]*\[Loop 1\] Objective[^]*docs\/adr\/0001\.md[^]*The user put the files back/,
  );
  assert.doesNotMatch(model.text(), /The mode is now arch/, "the fresh start still holds");
});
