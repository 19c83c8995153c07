/** Talking to other machines. */
import type { Table } from "../row.ts";
import { QUERY } from "./shapes.ts";

export const NETWORK: Table = {
  curl: {
    reader: "curl",
    takes:
      "-X --request -H --header -d --data --data-raw --data-binary --data-ascii --data-urlencode --json -F --form " +
      "--form-string -T --upload-file -o --output --output-dir -w --write-out -u --user -A --user-agent -e --referer " +
      "-b --cookie -m --max-time --connect-timeout --retry --retry-delay -x --proxy -r --range --url --resolve " +
      "--cacert -E --cert --key -K --config --unix-socket -C -Q --quote --max-redirs --limit-rate",
    outputs: "-D --dump-header -c --cookie-jar --trace --trace-ascii --stderr --libcurl --etag-save --hsts --alt-svc",
    runs: "-K --config",
    forces: "-X --request -d --data --data-raw --data-binary --data-urlencode --json -F --form -T --upload-file",
  },
  wget: {
    reader: "wget",
    takes: "-O --output-document -P --directory-prefix --method --header -U --user-agent -T --timeout -t --tries " +
      "--post-data --post-file --body-data --body-file -i --input-file -e --load-cookies",
    outputs: "-o --output-file -a --append-output --save-cookies --rejected-log --warc-file --hsts-file",
    runs: "-e --execute --config --use-askpass -b --background",
  },
  "http https xh xhs": {
    reader: "httpie",
    takes: "-a --auth -A --auth-type -p --print --timeout --raw",
    outputs: "-o --output",
    runs: "-d --download --session",
  },
  "ping ping6 dig nslookup host whois traceroute tracepath mtr": QUERY,
  "nc ncat netcat": { is: "run", reach: "network", runs: "-e -c", outputs: "-o --output", when: { "-z": QUERY } },
  ssh: { is: "destroy", when: { "-V -Q": { beyond: "destroy" } }, takes: "-Q" },
  "scp sftp ftp mosh ssh-copy-id ngrok cloudflared mail sendmail": "destroy",
  "ssh-keygen": {
    is: "write",
    takes: "-f -t -b -C -N -P -E",
    when: { "-R -H -p -c -A -s -k": "write", "-l -F -y": "read", "-f": { outputs: "-f" } },
  },
  "ssh-add": { is: "destroy", risk: "system", when: { "-d -D -x": "destroy", "-l -L": { reach: "host" } } },
  "ss netstat": { risk: "system", reach: "host", when: { "-K --kill": "destroy", "-D --diag": "write" } },
  ifconfig: {
    risk: "system",
    reach: "host",
    style: "words",
    only: "-a -s -v -l -u -d -m -L",
    upTo: 1,
    beyond: "destroy",
  },
  ip: {
    risk: "system",
    reach: "host",
    style: "words",
    runs: "-b -batch",
    sub: {
      "a addr address l link r route n neigh rule": { sub: { "show list ls get": "read" }, otherwise: "destroy" },
    },
  },
  openssl: {
    style: "words",
    outputs: "-out -keyout -writerand -sess_out -keylogfile",
    runs: "-engine -provider -CAcreateserial -CAserial",
    sub: {
      "version x509 rand dgst sha1 sha256 md5 base64 enc verify asn1parse rsa ec pkey genrsa genpkey": "read",
      s_client: QUERY,
    },
  },
};
