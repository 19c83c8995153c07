/** Database clients and migration tools. */
import type { Table } from "../row.ts";

export const DATABASES: Table = {
  psql: {
    reader: "sql",
    reach: "host",
    takes: "-c --command -d --dbname -h --host -p --port -U --username -v --set -F -P -f --file",
    outputs: "-o --output -L --log-file",
    runs: "-f --file",
    when: { "-l --list -V": "read" },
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
    runs: "-i",
    outputs: "-o",
  },
  "sqlite3 duckdb": {
    reader: "sqlite",
    style: "words",
    takes: "-cmd -c -separator -init -nullvalue",
    runs: "-init -A -f",
  },
  "pg_dump pg_dumpall": { reach: "host", outputs: "-f --file" },
  mysqldump: { reach: "host", attached: "-p", outputs: "-r --result-file -T --tab" },
  pg_isready: { reach: "host" },
  "createdb dropdb createuser dropuser pg_restore mongorestore mongoimport": "destroy",
  "pg_ctl mysqladmin": {
    takes: "-D -u -h",
    reach: "host",
    sub: { "status ping version": "read" },
    otherwise: "destroy",
  },
  "mongosh mongo": { is: "run", reach: "host" },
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
