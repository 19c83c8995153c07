/** Java, Kotlin, Scala and Clojure. */
import type { Table } from "../row.ts";
import { DEPLOYS, fixesWith, PUBLISHES } from "./shapes.ts";

export const JVM: Table = {
  "java javac kotlin kotlinc scala groovy": { is: "run", style: "words" },
  "javap jdeps": { style: "words", outputs: "-dot-output -dotoutput" },
  keytool: { is: "write", style: "words", when: { "-list -printcert": "read" } },
  "jps jstack": { reach: "host" },
  jar: { is: "write", style: "bundle", takes: "-f --file", when: { "-t --list": "read" } },
  // A build may name several goals, so every word is looked at until one is known.
  "mvn mvnw mvnd": {
    style: "words",
    takes: "-pl -projects -f -file -P -s -T -rf",
    when: { "-v": "read" },
    otherwise: "group",
    sub: {
      install: "global_install",
      "deploy deploy:* release:*": "push",
      "flyway:migrate flyway:clean liquibase:update liquibase:rollback": "service",
      "spotless:apply versions:set versions:use-* archetype:generate fmt:format": "write",
    },
  },
  "gradle gradlew": {
    takes: "-p --project-dir -x --exclude-task --tests",
    when: { "-v": "read" },
    otherwise: "group",
    sub: {
      "publish* *:publish* jib": PUBLISHES,
      "deploy* flywayMigrate flywayClean installDebug installRelease uninstall*": DEPLOYS,
      "spotlessApply *:spotlessApply ktlintFormat *:ktlintFormat wrapper init": "write",
    },
  },
  "sbt lein mill": {
    otherwise: "group",
    sub: { "publish* deploy": "push", install: "global_install", "scalafmt scalafmtAll new": "write" },
  },
  ktlint: fixesWith("-F --format"),
  "google-java-format": fixesWith("-i --replace"),
  sdk: { sub: { "list current version": "read", "install uninstall upgrade default": "global_install" } },
  adb: { takes: "-s", sub: { "devices version": { reach: "host" }, "install uninstall push reboot": "service" } },
};
