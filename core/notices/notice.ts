/** A notice is a hidden message that tells the model of the mode, the plan or the loop. */

/** What the model should know of one topic. */
export type Notice = {
  /** The text is sent again only when this changes, or when it has left the context. */
  readonly key: string;
  readonly text: string;
  /** It only takes back an earlier notice, which a summary may still tell of. It is not sent if there was none. */
  readonly optional?: boolean;
  /** The model has just written it itself, so it is not sent this time. */
  readonly known?: boolean;
};

/** By topic. */
export type Notices = Readonly<Record<string, Notice | undefined>>;
