/** The Markdown that ships with the package. The only module with text imports; the bundle holds its values. */
import arch from "../../modes/arch.md" with { type: "text" };
import ask from "../../modes/ask.md" with { type: "text" };
import auto from "../../modes/auto.md" with { type: "text" };
import code from "../../modes/code.md" with { type: "text" };
import orchestrator from "../../modes/orchestrator.md" with { type: "text" };
import plan from "../../modes/plan.md" with { type: "text" };
import yolo from "../../modes/yolo.md" with { type: "text" };
import loopDesigner from "../../skills/loop-designer/SKILL.md" with { type: "text" };
import planBuild from "../../skills/plan-build/SKILL.md" with { type: "text" };
import { splitFrontMatter } from "./front_matter.ts";

/** In the order in which they are cycled. */
export const MODE_FILES: Readonly<Record<string, string>> = { yolo, plan, code, ask, orchestrator, arch, auto };

export const PLAN_SKILL: string = splitFrontMatter(planBuild).body;
export const LOOP_SKILL: string = splitFrontMatter(loopDesigner).body;
