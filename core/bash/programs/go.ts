/** Go and its tools. */
import type { Table } from "../row.ts";
import { fixesWith, REWRITES } from "./shapes.ts";

export const GO: Table = {
  go: {
    style: "words",
    chdir: "-C",
    widens: "-modfile",
    runs: "-toolexec -exec -vettool -mod -modfile",
    sub: {
      "version doc help list": "read",
      env: { prints: "paths", when: { "-w -u": { changes: "~/.config/go/env" } } },
      mod: {
        sub: {
          "graph why verify": "read",
          "tidy edit": { is: "write", when: { "-diff -json -print": "run" } },
          "init vendor": "write",
        },
      },
      "fmt fix generate work": "write",
      get: "project_install",
      install: "global_install",
      clean: { is: "run", when: { "-modcache -cache": "destroy" } },
      tool: { is: "run", wraps: 0 },
    },
  },
  "gofmt gofumpt goimports golines": {
    style: "words",
    takes: "-r -local",
    outputs: "-cpuprofile",
    when: { "-w": { writes: "trees" } },
  },
  "golangci-lint": {
    sub: {
      run: fixesWith("--fix"),
      fmt: { ...REWRITES, when: { "-d --diff": "run" } },
      "version linters help": "read",
    },
  },
  goreleaser: { is: "run", sub: { release: { is: "destroy", risk: "push", when: { "--snapshot": "run" } } } },
  buf: { sub: { format: fixesWith("-w --write"), generate: "write", push: "push" } },
};
