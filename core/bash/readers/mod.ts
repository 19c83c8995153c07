/** The readers, by the names that rows use. */
import type { ReaderName } from "../row.ts";
import { awk } from "./awk.ts";
import { dd, fd, find, mktemp, packer, pdftotext, remove, rsync, tar, zip } from "./files.ts";
import { gitCheckout, gitClean, gitConfig } from "./git.ts";
import { curl, forgeApi, httpie, wget } from "./http.ts";
import type { Reader } from "./reader.ts";
import { env, interpreter, parallel, python, rtk, script, shell, sysctl, task, tmux, xargs } from "./runners.ts";
import { sed } from "./sed.ts";
import { sql, sqlite } from "./sql.ts";

export const READERS: Readonly<Record<ReaderName, Reader>> = {
  awk,
  curl,
  dd,
  env,
  fd,
  find,
  "forge api": forgeApi,
  "git checkout": gitCheckout,
  "git clean": gitClean,
  "git config": gitConfig,
  httpie,
  interpreter,
  mktemp,
  packer,
  parallel,
  pdftotext,
  python,
  remove,
  rsync,
  rtk,
  script,
  sed,
  shell,
  sql,
  sqlite,
  sysctl,
  tar,
  task,
  tmux,
  wget,
  xargs,
  zip,
};
