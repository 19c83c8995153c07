/** Containers and Kubernetes. */
import type { Table } from "../row.ts";
import { OUTWARD } from "./shapes.ts";

const EXEC = {
  is: "run",
  wraps: 1,
  takes: "-e --env --env-file -u --user -w --workdir -v --volume -p --name --entrypoint",
} as const;

const ENGINE: Table = {
  "ps ls list images inspect logs top stats port diff history version info events df search show": "read",
  "build bake": { is: "run", when: { "--push": "push" } },
  run: { is: "run", when: { "-d --detach --privileged": "destroy" } },
  exec: EXEC,
  config: { outputs: "-o --output", sub: { "create rm": "destroy" }, otherwise: "read" },
  "save export": { outputs: "-o --output" },
  "cp tag commit load import": "write",
  "up start stop restart kill pause unpause create update rename scale": {
    is: "destroy",
    forces: "-V --renew-anon-volumes --remove-orphans",
  },
  "down rm rmi remove prune": { is: "destroy", forces: "-v --volumes --rmi --remove-orphans -f -a" },
  push: "push",
  "pull login logout use connect disconnect deploy": "destroy",
};

const COMPOSE = {
  takes: "-f --file -p --project-name --profile --env-file --project-directory",
  local: true,
  // A service's container shares its volumes and its database.
  sub: { ...ENGINE, run: { ...EXEC, when: { "-d --detach": "destroy" } } },
} as const;

export const CONTAINERS: Table = {
  "docker podman nerdctl": {
    reach: "host",
    local: true,
    takes: "-H --host -c --context --config -l --log-level",
    sub: {
      ...ENGINE,
      compose: COMPOSE,
      "container image network volume system context buildx builder manifest service stack node machine": {
        sub: ENGINE,
      },
    },
  },
  "docker-compose podman-compose": { ...COMPOSE, reach: "host" },
  "kubectl oc k": {
    reach: "network",
    takes: "-n --namespace --context --cluster --user --kubeconfig -s --server -l --selector -o --output",
    runs: "--kubeconfig",
    sub: {
      "get describe logs top explain version api-resources api-versions events diff wait": "read",
      "cluster-info": { outputs: "--output-directory" },
      kustomize: { runs: "--enable-exec --enable-alpha-plugins --enable-helm -o --output", reach: "none" },
      config: { sub: { "view current-context get-*": "read" }, otherwise: { changes: "~/.kube/config" } },
      auth: { sub: { "can-i whoami": "read" }, otherwise: "destroy" },
      rollout: { sub: { "status history": "read" }, otherwise: "destroy" },
      "apply create delete patch replace scale set label annotate expose run taint autoscale": {
        is: "destroy",
        forces: "-A --now --grace-period --overwrite",
        when: { "--dry-run": "read" },
      },
      "edit exec cp attach debug drain cordon uncordon certificate": "destroy",
    },
  },
  helm: {
    reach: "network",
    takes: "-n --namespace --kube-context",
    runs: "--post-renderer --kubeconfig --dependency-update",
    sub: {
      "list ls status get history hist show inspect search version env": "read",
      "template lint": { reach: "none", outputs: "--output-dir" },
      "repo dependency dep plugin": { sub: { "list ls": "read" }, otherwise: "write" },
      "create package pull": "write",
      "install upgrade uninstall un delete del rollback push test": OUTWARD,
    },
  },
  kustomize: {
    sub: {
      "build version": { outputs: "-o --output", runs: "--enable-exec --enable-alpha-plugins --enable-helm" },
      "edit create": "write",
    },
  },
  "skaffold tilt": { sub: { "run dev debug deploy apply delete up down ci": "destroy" } },
  "kubectx kubens": { beyond: "write", when: { "-d -u --unset": "write" } },
  "minikube kind k3d colima vagrant": {
    reach: "host",
    otherwise: "group",
    sub: {
      "status list get version ip": "read",
      "start stop delete create up halt destroy load reload ssh exec kubectl provision": "destroy",
    },
  },
};
