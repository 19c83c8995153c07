/** A layout, as a profile for `sandbox-exec`. In a profile, the last rule that matches wins. */
import { isWithin } from "../util/path.ts";
import type { Confinement, Layout, Mount } from "./jail.ts";
import type { Site } from "./rules.ts";

const filter = (kind: string, value: string): string => `(${kind} ${JSON.stringify(value)})`;
const services = (names: string): string =>
  `(allow mach-lookup ${names.split(" ").map((name) => filter("global-name", `com.apple.${name}`)).join(" ")})`;

/** What is not named is denied: launchd's jobs, mounts, Apple events, and typing into the user's terminal. */
const BASE = [
  "(version 1) (deny default)",
  "(allow process-exec process-fork file-read* sysctl-read user-preference-read ipc-posix-sem ipc-posix-shm)",
  "(allow system-socket pseudo-tty)",
  '(allow sysctl-write (sysctl-name "kern.grade_cputype") (sysctl-name "kern.tcsm_enable"))',
  '(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient")) (allow iokit-get-properties)',
  "(allow signal process-info* (target same-sandbox))",
  '(allow file-write* file-ioctl (regex #"^/dev/(null|zero|ptmx|dtracehelper)$"))',
  '(allow file-write* (subpath "/dev/fd"))',
  '(allow file-write* file-ioctl (require-all (regex #"^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty")))',
  services(
    "system.opendirectoryd.libinfo system.opendirectoryd.membership system.notification_center system.logger logd " +
      "bsd.dirhelper PowerManagement.control cfprefsd.daemon cfprefsd.agent FSEvents",
  ),
];

/** Name look-ups, proxies and certificates. */
const NETWORK_SERVICES = services(
  "SystemConfiguration.configd SystemConfiguration.DNSConfiguration dnssd.service networkd ocspd trustd trustd.agent",
);

function reach(confinement: Confinement, { tempDirs }: Site): string[] {
  if (confinement.kind !== "discard") {
    return [
      "(allow network* process-info*)",
      NETWORK_SERVICES,
      // The keychain, in which gh and git keep their tokens.
      services("SecurityServer securityd.xpc"),
      // A server that one command has left running is in another sandbox than the command that stops it.
      ...confinement.kind === "contained" ? ["(allow signal)"] : [],
    ];
  }
  // Only the user's own temp directory: databases and agents listen in /tmp.
  const sockets = `unix-socket ${filter("subpath", tempDirs[0]!)}`;
  return [
    `(allow network-bind network-inbound (local ${sockets})) (allow network-outbound (remote ${sockets}))`,
    // Java binds to every address. Localhost is the user's own here, so connecting to it counts as the network.
    '(allow network-bind (local ip "*:*")) (allow network-inbound (local ip "localhost:*"))',
    ...confinement.network
      ? [
        '(allow network-inbound (local ip "*:*"))',
        '(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))',
        NETWORK_SERVICES,
      ]
      : [],
  ];
}

function rule({ type, path }: Mount, _: number, all: readonly Mount[]): string {
  const under = filter("subpath", path);
  const stays = `(deny file-write-unlink ${filter("literal", path)})`;
  if (type === "pin") return stays;
  if (type === "write") {
    // A build may remove its folder. One that holds something closed must not take that along.
    const holdsMore = all.some((other) => other.path !== path && isWithin(other.path, path));
    return `(allow file-read-data file-write* ${under})${holdsMore ? ` ${stays}` : ""}`;
  }
  if (type === "hidden file" || type === "hidden folder") return `(deny file-read-data file-write* ${under})`;
  return `(allow file-read-data ${under}) (deny file-write* ${under})`;
}

export function sandboxProfile({ confinement, mounts, unheld }: Layout, site: Site): string {
  return [
    ...BASE,
    ...reach(confinement, site),
    ...mounts.map(rule),
    // A rule needs no existing path.
    ...unheld.map((path) => `(deny file-write* ${filter("subpath", path)})`),
  ].join("\n");
}

/** The words that go before a command. */
export function sandboxExec(layout: Layout, site: Site, program: string): string[] {
  const variables = Object.entries(layout.env).map(([name, value]) => `${name}=${value}`);
  return [program, "-p", sandboxProfile(layout, site), ...variables.length > 0 ? ["/usr/bin/env", ...variables] : []];
}
