/** Shell builtins, wrappers, processes, services and system packages. */
import type { Table } from "../row.ts";
import { QUERY, RUNNER } from "./shapes.ts";

const HOST = { reach: "host" } as const;

export const SYSTEM: Table = {
  // What these do to the shell's own state is in `builtins.ts`.
  "cd pushd popd dirs export declare typeset local readonly unset read mapfile readarray getopts": "read",
  "set shift eval trap test [ printf true false : exit return break continue wait jobs sleep": "read",
  "source . let": "run",
  "shopt umask ulimit": { beyond: "run", upTo: 1 },
  alias: { beyond: "run" },
  "pwd which whoami": { prints: "paths" },
  "nproc getconf": { prints: "numbers" },
  "type whereis id groups uname arch uptime printenv locale tty tput clear yes help apropos whatis history": "read",
  "sw_vers lsb_release lscpu lsblk lsusb lspci lsmod free vmstat vm_stat iostat getent uuidgen pbpaste": "read",
  man: { runs: "-P --pager -H --html" },
  date: { prints: "paths", takes: "-d --date -r -f -v", when: { "-s --set": "destroy" } },
  hostname: { prints: "paths", beyond: "destroy" },
  mount: { beyond: "destroy", when: { "-a --all": "destroy" }, takes: "-t" },
  sysctl: { reader: "sysctl" },
  dmesg: { when: { "-c -C --clear --read-clear -n -D -E": "destroy" } },
  defaults: { sub: { "read read-type domains find": "read" }, otherwise: "destroy" },
  plutil: { is: "write", style: "words", when: { "-p -lint": "read" } },
  "nvidia-smi": { ...HOST, style: "words", runs: "-r -gpu-reset -pm -pl -f -c" },

  "bash sh zsh dash ksh": {
    reader: "shell",
    wraps: 0,
    takes: "-o -O --rcfile",
    runs: "-i --rcfile --init-file -O",
    when: { "-n": "read" },
  },
  env: { reader: "env", wraps: 0, takes: "-u --unset -S --split-string", chdir: "-C --chdir" },
  xargs: {
    reader: "xargs",
    wraps: 0,
    takes: "-I -J -n --max-args -P --max-procs -L -s -d --delimiter -E -a --arg-file",
    attached: "-i -l -e",
  },
  command: { wraps: 0, when: { "-v -V": { prints: "paths" } } },
  "builtin nohup setsid caffeinate busybox unbuffer": { wraps: 0 },
  exec: { wraps: 0, takes: "-a" },
  time: { wraps: 0, takes: "-f --format", outputs: "-o --output" },
  "timeout gtimeout": { wraps: 1, takes: "-s --signal -k --kill-after" },
  "nice ionice": { wraps: 0, takes: "-n --adjustment -c", runs: "-p" },
  stdbuf: { wraps: 0, takes: "-i -o -e" },
  watch: { reader: "script", wraps: 0, takes: "-n --interval" },
  "strace ltrace valgrind xvfb-run dotenv": { ...RUNNER, takes: "-e -o -p" },
  flock: { ...RUNNER, wraps: 1 },
  direnv: { sub: { exec: { ...RUNNER, wraps: 1 }, "status version": "read" } },
  "sudo doas pkexec": { is: "destroy", wraps: 0, takes: "-u --user -g -p -C -D -h" },
  "su chroot nsenter": "destroy",

  "ps pstree top who w last lsof": HOST,
  "pgrep pidof": { ...HOST, prints: "numbers" },
  fuser: { ...HOST, when: { "-k --kill": "destroy" } },
  kill: { is: "destroy", style: "words", when: { "-0 -l -L": HOST } },
  "pkill killall kill-port renice reboot shutdown halt poweroff umount mkfs fdisk parted mkswap wipefs": "destroy",
  "mkfs.* useradd userdel usermod groupadd passwd iptables nft ufw modprobe at": "destroy",
  crontab: { is: "destroy", when: { "-l": "read" } },
  "systemctl launchctl": {
    ...HOST,
    takes: "-t --type --state -p --property",
    sub: { "status show cat list list-* is-* print": "read" },
    otherwise: "destroy",
  },
  service: { ...HOST, otherwise: "group", sub: { status: "read", "start stop restart reload": "destroy" } },
  journalctl: { ...HOST, when: { "--vacuum-size --vacuum-time --vacuum-files --rotate --flush": "destroy" } },
  diskutil: { sub: { "list info": "read" }, otherwise: "destroy" },
  tmux: {
    ...HOST,
    local: true,
    takes: "-L -S -f",
    when: { "-V": "read" },
    sub: {
      "ls list-* has has-session show-options display-message capture-pane": { reader: "tmux" },
      "kill-*": "destroy",
    },
  },

  "apt apt-get apt-cache dnf yum zypper apk snap flatpak port choco winget scoop": {
    sub: { "list show search info policy depends rdepends madison provides": "read" },
    otherwise: "destroy",
  },
  dpkg: {
    is: "destroy",
    when: { "-l --list -L --listfiles -s --status -S --search --print-architecture --get-selections -c -I": "read" },
  },
  "dpkg-query": "read",
  rpm: { is: "destroy", when: { "-q --query": "read" }, runs: "--pipe --eval -E" },
  pacman: { is: "destroy", when: { "-Q --query": "read" } },
  brew: {
    when: { "-v --prefix --cellar --repository": "read" },
    sub: {
      "list ls leaves deps uses config doctor": "read",
      "info search outdated desc": QUERY,
      services: { sub: { "list info": HOST }, otherwise: "destroy" },
    },
    otherwise: "destroy",
  },
  "nix-env": { is: "destroy", when: { "-q --query": "read" } },
};
