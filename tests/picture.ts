/** Draws the README's picture from a real run in tmux: `deno run -A tests/picture.ts > docs/run.svg`. */
import { NEW, sleep } from "./support/machine.ts";
import { checkpoint, edit, say, submit, tick } from "./support/model.ts";
import { Scratch } from "./support/scratch.ts";
import { Terminal } from "./support/terminal.ts";

const [CELL, LINE, MARGIN] = [8.4, 18, 12];

/** One line of the screen as SVG text. */
function draw(line, y, pen) {
  let column = 0;
  // deno-lint-ignore no-control-regex
  return line.split(/\x1b\[([\d;]*)m/).map((piece, i) => {
    if (i % 2) {
      const colour = /^38;2;(\d+;\d+;\d+)/.exec(piece)?.[1];
      if (colour || /^(0|39)(;|$)/.test(piece)) pen.fill = colour && `rgb(${colour.split(";")})`;
      return "";
    }
    const [x, text] = [MARGIN + column * CELL, piece.trimEnd()];
    column += [...piece].length;
    const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    const attributes = `x="${x.toFixed(1)}" y="${y}" textLength="${([...text].length * CELL).toFixed(1)}"${
      pen.fill ? ` fill="${pen.fill}"` : ""
    }`;
    return text && `<text ${attributes}>${escaped}</text>`;
  }).join("");
}

const scratch = new Scratch(NEW, { name: "home/sums", settings: { theme: "dark" } });
try {
  using terminal = new Terminal(scratch, ["--agent-mode", "plan"], { rows: 150 });
  await terminal.sees(/PLAN/);
  await terminal.enter(
    "Fix add()",
    submit({ steps: ["Fix the operator in src/add.js"], files: ["src/add.js"], risks: [] }),
    say("One step."),
  );
  await terminal.sees(/One step/);
  const fixes = [
    edit("src/add.js", "a - b", "a * b"),
    checkpoint("done", "Changed the operator"),
    edit("src/add.js", "a * b", "a + b"),
    tick(1),
  ];
  await terminal.enter("/build --loop", ...fixes, checkpoint("done", "It multiplied; now it adds"));
  await terminal.sees(/Build report/);
  await sleep(300);
  const plain = terminal.screen.trimEnd().split("\n");
  const first = plain.findIndex((line) => line.includes("Loop 1, iteration 1"));
  const kept = terminal.tmux("capture-pane", "-p", "-e").split("\n").filter((_, i) =>
    i >= first && (plain[i]?.trim() || /^ (Loop|Build)|^── /.test(plain[i + 1] ?? ""))
  );
  const [width, height, pen] = [80 * CELL + 2 * MARGIN, kept.length * LINE + 2 * MARGIN, {}];
  console.log([
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="Menlo, Consolas, monospace" font-size="14" fill="#ddd" xml:space="preserve">`,
    `<rect width="100%" height="100%" rx="8" fill="#18181e"/>`,
    ...kept.map((line, i) => draw(line, MARGIN + 14 + i * LINE, pen)),
    "</svg>",
  ].join("\n"));
} finally {
  await scratch.close();
}
