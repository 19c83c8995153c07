/** Output as the lines that each program wrote, before a terminal or a task runner dressed them. */

/** How pnpm and Turborepo announce a task. Only an announced prefix is removed, as a test's name may look like one. */
const TASK = /^(?:(\S+ [\w:-]+)\$ |(\S+): cache (?:miss|hit|bypass))/;
const LONGEST_LINE = 4000;

/** Tasks run side by side, so each one's lines are gathered into a stream of its own. */
export function streamsOf(text: string): string[][] {
  const plain: string[] = [];
  const tasks = new Map<string, string[]>();
  for (const whole of text.split("\n")) {
    const line = whole.slice(0, LONGEST_LINE).trimEnd();
    const prefix = tasks.size > 0 ? `${line} `.split(": ", 1)[0]! : "";
    const stream = tasks.get(prefix);
    if (stream) stream.push(line.slice(prefix.length + 2));
    else {
      const task = TASK.exec(line);
      const name = task?.[1] ?? task?.[2];
      if (name && !tasks.has(name)) tasks.set(name, []);
      plain.push(line);
    }
  }
  return [plain, ...tasks.values()];
}
