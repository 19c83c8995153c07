/** File names are bytes. A byte that is not part of valid UTF-8 stands in a string as the lone surrogate U+DC00 + byte. */
import { Buffer, isUtf8 } from "node:buffer";
import { shellQuote } from "../../../core/util/text.ts";

const ESCAPED = /([\udc80-\udcff])/u;

export function decode(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString("latin1").replace(/[\x80-\xff]+/g, (run) => {
    const rest = Buffer.from(run, "latin1");
    let text = "";
    for (let at = 0; at < rest.length;) {
      const length = [2, 3, 4].find((length) => isUtf8(rest.subarray(at, at + length)));
      text += length ? rest.toString("utf8", at, at + length) : String.fromCharCode(0xdc00 + rest[at]!);
      at += length ?? 1;
    }
    return text;
  });
}

export function encode(text: string): Buffer {
  return Buffer.concat(
    text.split(ESCAPED).map((part, i) => i % 2 ? Buffer.of(part.charCodeAt(0) - 0xdc00) : Buffer.from(part)),
  );
}

/** The path as `node:fs` needs it. */
export function native(path: string): string | Buffer {
  if (!ESCAPED.test(path)) return path;
  // Deno would quietly use another name.
  if ("Deno" in globalThis) throw new Error("Deno cannot reach a file whose name is not UTF-8.");
  return encode(path);
}

export function fields(output: Buffer): string[] {
  return decode(output).split("\0").slice(0, -1);
}

export function joinFields(items: readonly string[]): Buffer {
  return encode(items.length > 0 ? `${items.join("\0")}\0` : "");
}

/** The name as one word for bash, with nothing in it that a terminal would obey. */
export function bashWord(name: string): string {
  if (!/[\p{C}]/u.test(name)) return shellQuote(name);
  const escape = (character: string): string => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return `$'${encode(name).toString("latin1").replace(/[^\w ./-]/g, escape)}'`;
}
