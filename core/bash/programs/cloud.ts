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
  "write revoke purge prune deallocate terminate kill cancel reboot restore rename attach detach scp": "destroy",
  "init new pull download": "write",
};

/** The AWS client takes `help` after any subcommand. */
const HELP = [/^help$/, { upTo: 2, beyond: "destroy" }] as const;

const BUCKET = { sub: { "ls cat du stat lsd lsl size presign help version": "read" }, otherwise: OUTWARD } as const;

export const CLOUD: Table = {
  aws: {
    reach: "network",
    takes: "--profile --region --output --query --endpoint-url",
    sub: {
      s3: { ...BUCKET, forces: "--delete", otherwise: { is: "destroy", when: { "--dryrun": "read" }, matching: HELP } },
      configure: {
        changes: "~/.aws/config",
        sub: { "list get list-profiles help": "read" },
        otherwise: { changes: "~/.aws/config" },
      },
      help: "read",
      "*": {
        sub: {
          "get-object get-object-torrent get-export get-sdk get-job-output get-media get-clip get-snapshot-block get-thing-shadow get-configuration get-latest-configuration get-package-version-asset":
            "write",
          "describe-* list-* get-* head-* batch-get-* lookup-* search-* filter-* validate-* simulate-*": "read",
          "query scan tail wait help ls select check-* estimate-* preview-* batch-describe-*": "read",
        },
        otherwise: { is: "destroy", matching: HELP },
      },
    },
  },
  "gcloud az doctl hcloud oci linode-cli eksctl": {
    reach: "network",
    takes: "--project --account --configuration --format --subscription",
    otherwise: "group",
    sub: { ...VERBS, "logs log": { otherwise: "group", sub: VERBS } },
  },
  "fly flyctl heroku railway netlify wrangler firebase supabase eas stripe vault argocd flux": {
    reach: "network",
    takes: "-a --app",
    otherwise: "group",
    sub: {
      ...VERBS,
      // What follows these is a command for the server, and no verb of the client's.
      "run exec console": { is: "run", wraps: 0 },
      "ps releases apps config addons domains regions": { sub: VERBS },
    },
  },
  vercel: { is: "destroy", reach: "network", sub: { ...VERBS, "env project domains alias dns": { sub: VERBS } } },
  "gsutil rclone s3cmd": { reach: "network", ...BUCKET },
  bq: { reach: "network", sub: { "ls show head": "read", "mk rm load cp update insert": "destroy" } },

  "terraform tofu terragrunt": {
    style: "words",
    chdir: "-chdir",
    forces: "-destroy -replace",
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
