/** Database clients and migration tools. */
import type { Table } from "../row.ts";

export const DATABASES: Table = {
  psql: {
    reader: "sql",
    reach: "host",
    takes: "-c --command -d --dbname -h --host -p --port -U --username -v --set -F -P -f --file",
    outputs: "-o --output -L --log-file",
    when: { "-f --file": "destroy", "-l --list -V": "read" },
  },
  "mysql mariadb": {
    reader: "sql",
    reach: "host",
    takes: "-e --execute -h --host -P --port -u --user -D --database -S",
    attached: "-p",
    outputs: "--tee",
    runs: "--init-command --pager",
  },
  "clickhouse-client sqlcmd": {
    reader: "sql",
    reach: "host",
    takes: "-q -Q --query -S -U -P -d",
    when: { "-i --input-file --queries-file": "destroy" },
    // The newer sqlcmd has subcommands, among them `query`, `create` and `delete`.
    beyond: {
      is: "run",
      matching: [/^(create|delete|install|uninstall|start|stop|insert|update|drop|alter|truncate)\b/i, "destroy"],
    },
    outputs: "-o",
  },
  "sqlite3 duckdb": {
    reader: "sqlite",
    style: "words",
    takes: "-cmd -c -separator -init -nullvalue",
    runs: "-init -A -f",
  },
  "pg_dump pg_dumpall": { reach: "host", outputs: "-f --file" },
  mysqldump: {
    reach: "host",
    attached: "-p",
    outputs: "-r --result-file -T --tab",
    runs: "-F --flush-logs --delete-master-logs --delete-source-logs --init-command",
  },
  pg_isready: { reach: "host" },
  "createdb dropdb createuser dropuser pg_restore mongorestore mongoimport": "destroy",
  "pg_ctl mysqladmin": {
    takes: "-D -u -h -P -S",
    attached: "-p",
    reach: "host",
    // One call may give several commands.
    sub: { "status ping version processlist variables": { beyond: "destroy" } },
    otherwise: "destroy",
  },
  "mongosh mongo": {
    is: "run",
    reach: "host",
    matching: [/\.(drop|delete|remove|insert|update|replace)\w*\(|\.js$/, "destroy"],
  },
  "redis-cli valkey-cli": {
    is: "run",
    reach: "host",
    takes: "-h -p -a -n -u -s --user --pattern",
    runs: "--eval --rdb --pipe",
    when: { "--scan --bigkeys": { beyond: "run" } },
    sub: {
      [anyCase("ping info dbsize get mget keys scan type ttl pttl exists strlen hget hgetall hkeys hlen hmget")]:
        "read",
      [anyCase("lrange llen smembers scard sismember zrange zcard zscore xrange xlen xinfo")]: "read",
      [anyCase("config client")]: { sub: { [anyCase("get list")]: "read" }, otherwise: "destroy" },
    },
    otherwise: "destroy",
  },
  dbt: { sub: { "run build seed snapshot run-operation": "destroy" } },
  "flyway liquibase dbmate goose migrate atlas sqlx diesel": {
    otherwise: "group",
    sub: {
      "migrate update up down apply run redo revert rollback reset drop clean force setup": "destroy",
      "new create add generate": "write",
    },
  },
};

function anyCase(names: string): string {
  return `${names} ${names.toUpperCase()}`;
}
