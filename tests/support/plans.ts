/** Ways to look at what the core did with a plan. */

export const planOf = (world) => world.state.approval.plan;
export const typesOf = (effects) => effects.map(({ type }) => type);

/** What these effects tell the user. */
export const saidBy = (effects) =>
  effects.filter(({ type }) => type === "notify" || type === "print").map(({ text }) => text).join("\n");

/** What the agent is told with its next request. */
export function toldNext(world) {
  world.request();
  const { notices } = world.last("use_context");
  return notices.filter(({ after }) => after === world.messages.length - 1).map(({ text }) => text).join("\n");
}
