/** What the shipped Markdown means. The build evaluates this module, so that a host starts without a YAML parser. */
import { digest } from "../util/text.ts";
import { parseConfig } from "./config.ts";
import type { Config } from "./mode.ts";
import { LOOP_SKILL, MODE_FILES, PLAN_SKILL } from "./texts.ts";

const EMPTY: Config = {
  modes: [],
  default_mode: "yolo",
  auto_mode_switch: false,
  deny_commands: [],
  protected_paths: [],
  secret_paths: [],
  test_paths: [],
  files: [],
};

const { modes } =
  parseConfig(EMPTY, Object.entries(MODE_FILES).map(([name, text]) => ({ kind: "mode", path: name, text }))).config;

/** The seven built-in modes, with `yolo` as the default. */
export const BUILTIN_CONFIG: Config = {
  ...EMPTY,
  modes: modes.map((mode) =>
    mode.mode === "plan" ? { ...mode, prompt_suffix: mode.prompt_suffix || PLAN_SKILL } : mode
  ),
};

/** By these the shell tells whether a file in `modes/` has been edited since the build. */
export const BUILTIN_DIGESTS: readonly string[] = Object.values(MODE_FILES).map(digest);

export const LOOP_INSTRUCTIONS: string = LOOP_SKILL;
