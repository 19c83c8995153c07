/** What the user allows: for the session, or for good in this project. */
import { flagForbids, HELD_BY_FLAG } from "../modes/flag.ts";
import type { Entry } from "../protocol/entry.ts";
import {
  adding,
  ask,
  complain,
  type EventOf,
  inform,
  type Output,
  type Situation,
  type Step,
  store,
} from "../reducer.ts";
import { INTEGER, object, oneOf, parseJson, STRING, STRINGS, validate } from "../util/schema.ts";
import { lines, sameJson } from "../util/text.ts";
import type { Grant, Site } from "./rules.ts";
import type { GuardState } from "./state.ts";
import { describeGrant } from "./wording.ts";

export function replayGrants(state: GuardState, entries: readonly Entry[]): GuardState {
  const added = entries.filter((entry) => entry.type === "grant").map((entry) => entry.grant);
  return { ...state, grants: [...state.grants, ...added] };
}

export function grantForSession(state: GuardState, grant: Grant): Step<GuardState> {
  const entry: Entry = { type: "grant", grant };
  return [replayGrants(state, [entry]), [store(entry)]];
}

/** The grants with this one, or without it. */
export function withGrant(grants: readonly Grant[], grant: Grant, kept: boolean): Grant[] {
  const others = grants.filter(({ kind, words, mode }) =>
    !sameJson([kind, words, mode], [grant.kind, grant.words, grant.mode])
  );
  return kept ? [...others, grant] : others;
}

export function keepGrant(state: GuardState, grant: Grant, kept: boolean, site: Site): Step<GuardState> {
  const said = kept
    ? `Always allowed in this project: ${describeLasting(grant, site)}. /mode allow takes it back.`
    : `No longer allowed: ${describeLasting(grant, site)}.`;
  return [{ ...state, lasting: withGrant(state.lasting, grant, kept) }, [
    { type: "keep_grant", grant, kept },
    inform(said),
  ]];
}

export function describeLasting(grant: Grant, site: Site): string {
  return `${describeGrant(grant, site)} (in ${grant.mode} mode)`;
}

/** `/mode allow`: with words it grants them, and without it lists the lasting grants, to take one back. */
export function allowanceGiven(
  state: GuardState,
  signal: EventOf<"allowance_given">,
  situation: Situation,
): Step<GuardState> {
  const words = signal.words.replace(/^(["'`])(.*)\1$/s, "$2").trim().split(/\s+/).filter(Boolean);
  if (words.length === 0) return [state, [listLasting(state, situation)]];
  if (flagForbids(situation)) return [state, [complain(HELD_BY_FLAG)]];
  const granted = grantForSession({ ...state, standDown: false }, { kind: "words", words });
  return adding(granted, inform(`Allowed for this session: ${words.join(" ")}`));
}

function listLasting({ lasting }: GuardState, { setup }: Situation): Output {
  if (lasting.length === 0) return complain("Say what to allow: /mode allow npm test, or /mode allow <tool>.");
  const title = "Always allowed in this project.";
  const choices = lasting.map((grant) => ({
    label: describeLasting(grant, setup),
    signal: { type: "grant_revoked", grant } as const,
  }));
  if (!setup.hasUI) return inform(lines(title, ...choices.map(({ label }) => label)));
  return ask({
    type: "choose",
    title: `${title} Pick one to take it back.`,
    choices: [{ label: "Keep them all" }, ...choices],
  });
}

const FILE = object({
  format: INTEGER,
  project: STRING,
  grants: {
    type: "array",
    items: object({ kind: oneOf("command", "subcommand", "path", "secret", "tool"), words: STRINGS, mode: STRING }),
  },
});

/** The grants in the user's file for a project. A file that cannot be read grants nothing. */
export function readGrants(text: string, project: string): readonly Grant[] {
  const file = parseJson(text) as { project: string; grants: Grant[] };
  return validate(FILE, file).length === 0 && file.project === project ? file.grants : [];
}

export function writeGrants(grants: readonly Grant[], project: string): string {
  return `${JSON.stringify({ format: 1, project, grants }, null, 2)}\n`;
}
