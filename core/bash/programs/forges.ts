/** Clients of code forges and issue trackers. */
import type { Table } from "../row.ts";

const API = {
  reader: "forge api",
  prints: "fields",
  forces: "-X --method -f --raw-field -F --field --input",
  takes:
    "-X --method -f --raw-field -F --field -H --header -q --jq -t --template --input -p --preview --cache --hostname",
} as const;

const VERBS: Table = {
  "list ls view status diff checks watch check get verify trace item-list field-list": { prints: "fields" },
  "checkout co": "write",
  download: { writes: "cwd", chdir: "-D --dir", outputs: "-O --output" },
  clone: { writes: "cwd", upTo: 1, beyond: { writes: "last" } },
  "set-default": { is: "write", when: { "-v --view": "read" } },
};

export const FORGES: Table = {
  "gh glab": {
    reach: "network",
    takes: "-R --repo",
    forces: "--admin --delete-branch --cleanup-tag",
    sub: {
      api: API,
      "search status": "read",
      "version help completion": { reach: "none" },
      browse: { is: "run", when: { "-n --no-browser": "read" } },
      "pr mr issue run workflow release repo gist label secret variable cache project ruleset ci org": {
        sub: VERBS,
        otherwise: "destroy",
      },
      "ssh-key gpg-key codespace extension attestation snippet": { sub: VERBS, otherwise: "destroy" },
      auth: { sub: { "status token": "read" }, otherwise: "destroy" },
      "config alias": { sub: { "get list": "read" }, otherwise: "write" },
    },
  },
  "tea jira": {
    reach: "network",
    otherwise: "group",
    sub: { "list ls view me": "read", "create edit close merge delete comment move assign": "destroy" },
  },
};
