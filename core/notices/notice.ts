/** A notice is a hidden message that tells the model of the mode, the plan or the loop. */

/** What the model should know of one topic. */
export type Notice = {
  /** The text is sent again only when this changes, or when it has left the context. */
  readonly key: string;
  readonly text: string;
  /** It only takes back an earlier notice, and is not sent if there was none. */
  readonly optional?: boolean;
  /** It is news, and is not sent again once it has left the context. */
  readonly once?: boolean;
  /** The model has just written it itself, so it is not sent this time. */
  readonly known?: boolean;
};

/** By topic. */
export type Notices = Readonly<Record<string, Notice | undefined>>;
