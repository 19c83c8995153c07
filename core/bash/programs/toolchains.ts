/** Other toolchains: C and build systems, .NET, Swift, Elixir, Dart, Haskell and Zig. */
import type { Table } from "../row.ts";
import { checksWith, fixesWith, INSTALLS, INSTALLS_GLOBALLY, PUBLISHES, QUERY, RUNNER, TASKS } from "./shapes.ts";

export const TOOLCHAINS: Table = {
  "make gmake ninja": { ...TASKS, takes: "-C -f --file -I -o -W" },
  "just task": {
    ...TASKS,
    takes: "-f --justfile -t --taskfile -d",
    when: { "-l --list --list-all --summary": { beyond: "run" } },
  },
  cmake: { is: "run", when: { "--install": "global_install" } },
  "cc gcc g++ clang clang++ ld ctest meson bazel protoc": "run",
  "pkg-config pkgconf": "read",
  "mise rtx asdf": {
    sub: {
      "ls list current which where version doctor": "read",
      tasks: { sub: { "ls info deps": "read", run: TASKS } },
      "exec x": RUNNER,
      "run r": TASKS,
      "install i use u uninstall upgrade prune": "global_install",
    },
    otherwise: TASKS,
  },

  dotnet: {
    is: "run",
    when: { "--info --list-sdks --list-runtimes": "read" },
    sub: {
      format: { is: "write", when: { "--verify-no-changes": "run" } },
      new: { is: "write", sub: { "list search": "read", "install uninstall": "global_install" }, otherwise: "write" },
      sln: { otherwise: "group", sub: { list: "read", "add remove": "write" } },
      "add remove": { otherwise: "group", sub: { package: "project_install", reference: "write" } },
      "tool workload nuget": {
        sub: { "list search": QUERY, "install uninstall update restore": "global_install", "push delete": "push" },
      },
      ef: { sub: { database: "service", migrations: { sub: { "add remove": "write" } } } },
    },
  },

  swift: {
    is: "run",
    sub: {
      package: {
        sub: {
          "update resolve add-dependency": "project_install",
          "reset purge-cache": "destroy",
          "init clean edit": "write",
        },
      },
      format: fixesWith("-i --in-place"),
    },
  },
  "swift-format": fixesWith("-i --in-place"),
  swiftformat: checksWith("--lint --dryrun"),
  swiftlint: { is: "run", when: { "--fix --autocorrect": "write" } },
  xcodebuild: { is: "run", style: "words", when: { "-showsdks": "read" } },
  "xcode-select": { is: "destroy", risk: "system", when: { "-p --print-path -v": "read" } },
  xcrun: { wraps: 0, style: "words", takes: "-sdk", when: { "-f -find -show-sdk-path -show-sdk-version": "read" } },
  lipo: { is: "write", style: "words", when: { "-info -archs -detailed_info": "read" } },
  codesign: {
    is: "write",
    runs: "--extract-certificates --file-list",
    when: { "-s --sign --remove-signature": "write", "-d --display -v --verify": "read" },
  },
  PlistBuddy: {
    takes: "-c",
    runs: "-c",
    unless: /^print\b/i,
    upTo: 1,
    beyond: "run",
    when: { "-c": "read" },
    is: "run",
  },
  sips: {
    is: "write",
    takes: "-g",
    when: {
      "-s -z -Z -r -f -c -p -o --out --resampleWidth --resampleHeight --setProperty -d --deleteProperty --rotate --flip -e -x -m -i":
        "write",
      "-g --getProperty": "read",
    },
  },
  java_home: { runs: "--exec" },
  simctl: { sub: { list: { reach: "host" }, "erase delete install uninstall shutdown terminate": "system" } },
  "pod carthage": { sub: { "install update bootstrap deintegrate": "project_install", trunk: "push", init: "write" } },
  fastlane: TASKS,

  "elixir iex erl": { is: "run", when: { "-v": { beyond: "run" } } },
  mix: {
    is: "run",
    sub: {
      format: { is: "write", when: { "--check-formatted --dry-run": "run" } },
      "hex.info hex.search": QUERY,
      "new phx.new phx.gen.* ecto.gen.* deps.unlock gettext.extract gettext.merge": "write",
      "deps.get deps.update deps.clean": "project_install",
      "archive.install local.hex local.rebar": "global_install",
      "hex.publish": "push",
      setup: "destroy",
      "ecto.migrate ecto.rollback ecto.create ecto.drop ecto.reset ecto.setup ecto.load": "service",
    },
  },

  "dart flutter": {
    sub: {
      format: checksWith("--output -o"),
      fix: fixesWith("--apply"),
      "create clean": "write",
      pub: { sub: { "get add remove upgrade downgrade": INSTALLS, publish: PUBLISHES, global: INSTALLS_GLOBALLY } },
      "upgrade install": "global_install",
    },
  },
  "cabal stack opam": {
    sub: { "install update upgrade": INSTALLS_GLOBALLY, upload: PUBLISHES, "init new": "write", exec: RUNNER },
  },
  zig: { sub: { "version env zen": "read", fmt: checksWith("--check"), init: "write" } },
};
