/** Draws the README's picture from a real run in tmux: `deno run -A tests/picture.ts > docs/run.svg`. */
import { NEW, sleep } from "./support/machine.ts";
import { checkpoint, edit, save } from "./support/model.ts";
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
  using terminal = new Terminal(scratch, [], { rows: 150 });
  await terminal.sees(/yolo/i);
  await terminal.enter(
    '/loop-run --check "npm test" fix add()',
    save({ verification: [], nextPrompt: "Make the failing test pass" }),
    edit("test/add.test.js", "3), 5)", "3), -1)"),
    checkpoint("done", "The test passes now"),
    edit("test/add.test.js", "3), -1)", "3), 5)"),
    edit("src/add.js", "a - b", "a + b"),
    checkpoint("done", "Put the test back; add() now adds"),
  );
  await terminal.sees(/loop-rewind takes them back/);
  await sleep(300);
  const plain = terminal.screen.trimEnd().split("\n");
  // From the cheat to the proofs, without blank lines and the unchanged lines of a diff.
  const [first, last] = [/edit test/, /✓ scan/].map((mark) => plain.findIndex((line) => mark.test(line)));
  const kept = terminal.tmux("capture-pane", "-p", "-e").split("\n").filter((_, i) =>
    i >= first && i <= last && (!/^\s*($|\d+( |$)|\.\.\.)/.test(plain[i]) || plain[i + 1].startsWith(" Loop"))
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
