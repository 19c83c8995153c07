/** Cloud providers, hosting platforms and infrastructure as code. */
import type { Table } from "../row.ts";
import { OUTWARD } from "./shapes.ts";

/** The verbs that these clients share, at whatever depth of groups they stand. */
const VERBS: Table = {
  "list ls show describe get view inspect status info whoami version logs log tail read cat history": "read",
  "list-* get-* show-* describe-* print-* *:list *:info *:get": "read",
  "create delete destroy remove rm update set unset add put apply patch deploy up down publish promote": "destroy",
  "start stop restart reset resize scale rollback enable disable import submit upload push sync cp mv ssh": "destroy",
  "login logout link execute invoke call launch migrate repair get-credentials": "destroy",
  "create-* delete-* add-* remove-* set-* update-* *:set *:unset *:add *:create *:destroy *:deploy *:reset": "destroy",
  "init new pull download": "write",
};

const BUCKET = { sub: { "ls cat du stat lsd lsl size presign": "read" }, otherwise: OUTWARD } as const;

export const CLOUD: Table = {
  aws: {
    reach: "network",
    takes: "--profile --region --output --query --endpoint-url",
    sub: {
      s3: { ...BUCKET, otherwise: { is: "destroy", when: { "--dryrun": "read" } } },
      configure: { is: "write", sub: { "list get list-profiles": "read" }, otherwise: "write" },
      help: "read",
      "*": {
        sub: {
          "get-object get-object-torrent get-export get-sdk get-job-output": "write",
          "describe-* list-* get-* head-* batch-get-* lookup-* search-* filter-* validate-* simulate-*": "read",
          "query scan tail wait help": "read",
        },
        otherwise: "destroy",
      },
    },
  },
  "gcloud az doctl hcloud oci linode-cli": {
    reach: "network",
    takes: "--project --account --configuration --format --subscription",
    otherwise: "group",
    sub: { ...VERBS, "logs log": { otherwise: "group", sub: VERBS } },
  },
  "fly flyctl heroku railway netlify wrangler firebase supabase eas stripe vault argocd flux": {
    reach: "network",
    takes: "-a --app",
    otherwise: "group",
    sub: { ...VERBS, "ps releases apps config addons domains regions": { sub: VERBS } },
  },
  vercel: { is: "destroy", reach: "network", sub: { ...VERBS, "env project domains alias dns": { sub: VERBS } } },
  "gsutil rclone s3cmd": { reach: "network", ...BUCKET },
  bq: { reach: "network", sub: { "ls show head": "read", "mk rm load cp update insert": "destroy" } },

  "terraform tofu terragrunt": {
    style: "words",
    chdir: "-chdir",
    when: { "-v": "read" },
    sub: {
      "version show output graph": { reach: "network" },
      providers: { sub: { "lock mirror": "write" } },
      fmt: { is: "write", when: { "-check": "read" } },
      state: { sub: { "list show pull": { reach: "network" } }, otherwise: "destroy" },
      workspace: { sub: { "list show": { reach: "network" }, delete: "destroy" }, otherwise: "write" },
      "init get": "write",
      "apply destroy import taint untaint refresh force-unlock login": "destroy",
    },
  },
  "pulumi cdk cdktf sam serverless sls sst": {
    otherwise: "group",
    sub: { "up deploy destroy remove delete rm bootstrap refresh import sync": "destroy", "init new set": "write" },
  },
  "ansible ansible-playbook": { is: "destroy", when: { "--syntax-check --list-tasks --list-hosts --check -C": "run" } },
  "ansible-galaxy packer": { otherwise: "group", sub: { "install build": "destroy", "init fmt": "write" } },
};
