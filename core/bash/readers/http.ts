/** HTTP clients: a GET is a read, and any other request reaches outside. */
import { basename } from "../../util/path.ts";
import type { CommandEffect, Reach } from "../command.ts";
import { has, valuesOf } from "../options.ts";
import { ANY, FETCHED, isKnown, isWild, NUMBER } from "../unknown.ts";
import { type Call, files, type Finding } from "./reader.ts";

const LOOPBACK = /^(\w+:\/\/)?(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])([:/]|$)|^:\d*(\/|$)/;
const CURL_DATA = "-d --data --data-raw --data-binary --data-ascii --data-urlencode --json".split(" ");
const CURL_UPLOAD = "-F --form --form-string -T --upload-file -Q --quote --mail-rcpt".split(" ");

function effectOf(method: string): CommandEffect {
  if (!isKnown(method)) return "run";
  return /^(get|head|options)$/i.test(method) ? "read" : "destroy";
}

function reachOf(urls: readonly string[]): Reach {
  return urls.length > 0 && urls.every((url) => LOOPBACK.test(url)) ? "loopback" : "network";
}

function inFolder(folder: string | undefined, names: readonly string[]): string[] {
  return names.filter((name) => name !== "-").map((name) => folder ? `${folder}/${name}` : name);
}

function remoteName(url: string): string {
  return basename(url.replace(/[?#].*/s, ""));
}

export function curl({ args }: Call): Finding {
  const urls = [...args.operands, ...valuesOf(args, ["--url"])];
  const sends = has(args, CURL_UPLOAD) || (has(args, CURL_DATA) && !has(args, ["-G", "--get"]));
  const effect = sends ? "destroy" : effectOf(valuesOf(args, ["-X", "--request"]).at(-1) ?? "get");
  const named = has(args, ["-O", "--remote-name", "--remote-name-all"]) ? urls.map(remoteName) : [];
  const saved = [...valuesOf(args, ["-o", "--output"]), ...has(args, ["-J", "--remote-header-name"]) ? [ANY] : named];
  const odd = urls.some((url) => /^(?!https?:|file:|ftps?:)\w+:\/\//i.test(url)) ||
    valuesOf(args, ["-w", "--write-out"]).some((format) => format.includes("%output{"));
  return {
    effect: odd && effect === "read" ? "run" : effect,
    writes: files(inFolder(valuesOf(args, ["--output-dir"]).at(-1), saved)),
    reach: has(args, ["--unix-socket"]) ? "host" : reachOf(urls),
    output: FETCHED,
  };
}

export function wget({ args }: Call): Finding {
  const sends = has(args, ["--post-data", "--post-file", "--body-data", "--body-file"]);
  const document = valuesOf(args, ["-O", "--output-document"]);
  const names = has(args, [
      "-r",
      "--recursive",
      "-m",
      "--mirror",
      "-i",
      "--input-file",
      "-p",
      "--page-requisites",
      "-x",
      "--force-directories",
      "--content-disposition",
      "--trust-server-names",
    ])
    ? [ANY]
    : args.operands.map(remoteName);
  const saved = document.length > 0
    ? inFolder(undefined, document)
    : inFolder(valuesOf(args, ["-P", "--directory-prefix"]).at(-1), has(args, ["--spider"]) ? [] : names);
  return {
    effect: sends ? "destroy" : effectOf(valuesOf(args, ["--method"]).at(-1) ?? "get"),
    writes: files(saved),
    reach: reachOf(args.operands),
    output: FETCHED,
  };
}

export function httpie({ args, stdin }: Call): Finding {
  const named = /^[a-z]+$/i.test(args.operands[0] ?? "") && args.operands.length > 1;
  const [url = "", ...items] = args.operands.slice(named ? 1 : 0);
  const sends = stdin !== "" || has(args, ["--raw"]) || items.some((item) => /^[^:=]*(=(?!=)|:=|@)/.test(item));
  return {
    effect: effectOf(named ? args.operands[0]! : sends ? "post" : "get"),
    reach: reachOf([url]),
    output: FETCHED,
  };
}

/** `gh api` and `glab api`. Fields turn a GET into a POST, and GraphQL is a POST whichever it does. */
export function forgeApi({ args }: Call): Finding {
  const fields = valuesOf(args, ["-f", "--raw-field", "-F", "--field"]);
  const fromFile = has(args, ["--input"]);
  if (args.operands[0] === "graphql") {
    const query = fields.filter((field) => field.startsWith("query=")).join("\n").replaceAll(NUMBER, "1");
    if (/\bmutation\b/.test(query)) return { effect: "destroy" };
    return { effect: fromFile || isWild(query) || query.startsWith("query=@") ? "run" : "read" };
  }
  const method = valuesOf(args, ["-X", "--method"]).at(-1) ?? (fields.length > 0 || fromFile ? "post" : "get");
  return { effect: effectOf(method), output: has(args, ["-q", "--jq"]) ? undefined : FETCHED };
}
