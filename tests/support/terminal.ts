/** Drives Pi's terminal UI in a tmux server of its own, at 80 columns. */
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { sleep, until } from "./machine.ts";

export class Terminal {
  constructor(scratch, args = [], options = {}) {
    this.scratch = scratch;
    this.socket = join(scratch.base, `tmux-${crypto.randomUUID().slice(0, 8)}`);
    const size = ["-x", "80", "-y", String(options.rows ?? 50)];
    this.tmux("-f", "/dev/null", "new-session", "-d", ...size, "-c", scratch.cwd, ...scratch.command(args, options));
  }

  tmux(...args) {
    return execFileSync("tmux", ["-u", "-S", this.socket, ...args], { env: this.scratch.env, encoding: "utf8" });
  }

  get screen() {
    return this.tmux("capture-pane", "-p");
  }

  async press(...keys) {
    for (const key of keys) {
      this.tmux("send-keys", key);
      await sleep(120);
    }
  }

  async type(text) {
    this.tmux("send-keys", "-l", text);
    await sleep(250);
  }

  async enter(text, ...replies) {
    this.scratch.model.plays(...replies);
    await this.type(text);
    await this.press("Enter");
  }

  sees(pattern) {
    return until(() => pattern.exec(this.screen), () => `${pattern} on:\n${this.screen}`);
  }

  lacks(pattern) {
    return until(() => !pattern.test(this.screen), () => `${pattern} to leave:\n${this.screen}`);
  }

  [Symbol.dispose]() {
    spawnSync("tmux", ["-S", this.socket, "kill-server"]);
  }
}
