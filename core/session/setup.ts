/** Where and how a session runs. */
import type { Grant, Rules, Site } from "../guard/rules.ts";

/** What the host and the machine say of a session. */
export type Setup = Site & {
  readonly hasUI: boolean;
  /** This process is a subagent. */
  readonly isChild: boolean;
  /** The rules of each session above this one. */
  readonly ceilings: readonly Rules[];
  /** What the user has allowed for good in this project. */
  readonly grants?: readonly Grant[];
  /** The mode given on the command line, if this session is the one that it started. */
  readonly flag?: string;
  /** The host's option that gives such a mode, for messages that suggest it. */
  readonly flagName?: string;
  /** Why the host cannot run loops, if it cannot. */
  readonly noLoops?: string;
};
