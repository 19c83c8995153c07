/** Java, Kotlin, Scala and Clojure. */
import type { Table } from "../row.ts";
import { fixesWith, OUTWARD } from "./shapes.ts";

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
      "install deploy deploy:* release:* flyway:migrate flyway:clean liquibase:update liquibase:rollback": "destroy",
      "spotless:apply versions:set versions:use-* archetype:generate fmt:format": "write",
    },
  },
  "gradle gradlew": {
    takes: "-p --project-dir -x --exclude-task --tests",
    when: { "-v": "read" },
    otherwise: "group",
    sub: {
      "publish* *:publish* deploy* flywayMigrate flywayClean installDebug installRelease uninstall* jib": OUTWARD,
      "spotlessApply *:spotlessApply ktlintFormat *:ktlintFormat wrapper init": "write",
    },
  },
  "sbt lein mill": {
    otherwise: "group",
    sub: { "publish* deploy install": "destroy", "scalafmt scalafmtAll new": "write" },
  },
  ktlint: fixesWith("-F --format"),
  "google-java-format": fixesWith("-i --replace"),
  sdk: { sub: { "list current version": "read", "install uninstall upgrade default": "destroy" } },
  adb: { takes: "-s", sub: { "devices version": { reach: "host" }, "install uninstall push reboot": "destroy" } },
};
