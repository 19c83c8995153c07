/** Other toolchains: C and build systems, .NET, Swift, Elixir, Dart, Haskell and Zig. */
import type { Table } from "../row.ts";
import { checksWith, fixesWith, OUTWARD, QUERY, RUNNER, TASKS } from "./shapes.ts";

export const TOOLCHAINS: Table = {
  "make gmake ninja": { ...TASKS, takes: "-C -f --file -I -o -W" },
  "just task": {
    ...TASKS,
    takes: "-f --justfile -t --taskfile -d",
    when: { "-l --list --list-all --summary": { beyond: "run" } },
  },
  cmake: { is: "run", when: { "--install": "destroy" } },
  "cc gcc g++ clang clang++ ld ctest meson bazel protoc": "run",
  "pkg-config pkgconf": "read",
  "mise rtx asdf": {
    sub: {
      "ls list current which where version doctor": "read",
      tasks: { sub: { "ls info deps": "read", run: TASKS } },
      "exec x": RUNNER,
      "run r": TASKS,
      "install i use u uninstall upgrade prune": "destroy",
    },
    otherwise: TASKS,
  },

  dotnet: {
    is: "run",
    when: { "--info --list-sdks --list-runtimes": "read" },
    sub: {
      format: { is: "write", when: { "--verify-no-changes": "run" } },
      new: { is: "write", sub: { "list search": "read", "install uninstall": "destroy" }, otherwise: "write" },
      sln: { otherwise: "group", sub: { list: "read", "add remove": "write" } },
      "add remove": { otherwise: "group", sub: { package: "destroy", reference: "write" } },
      "tool workload nuget": {
        sub: { "list search": QUERY, "install uninstall update restore push delete": "destroy" },
      },
      ef: { sub: { database: "destroy", migrations: { sub: { "add remove": "write" } } } },
    },
  },

  swift: {
    is: "run",
    sub: {
      package: { sub: { "update resolve reset purge-cache add-dependency": "destroy", "init clean edit": "write" } },
      format: fixesWith("-i --in-place"),
    },
  },
  "swift-format": fixesWith("-i --in-place"),
  swiftformat: checksWith("--lint --dryrun"),
  swiftlint: { is: "run", when: { "--fix --autocorrect": "write" } },
  xcodebuild: { is: "run", style: "words", when: { "-showsdks": "read" } },
  "xcode-select": { is: "destroy", when: { "-p --print-path -v": "read" } },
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
    when: { "-s -z -Z -r -f -c -p -o --out --resampleWidth": "write", "-g --getProperty": "read" },
  },
  java_home: { runs: "--exec" },
  simctl: { sub: { list: { reach: "host" }, "erase delete install uninstall shutdown terminate": "destroy" } },
  "pod carthage": { sub: { "install update bootstrap deintegrate trunk": "destroy", init: "write" } },
  fastlane: TASKS,

  "elixir iex erl": { is: "run", when: { "-v": { beyond: "run" } } },
  mix: {
    is: "run",
    sub: {
      format: { is: "write", when: { "--check-formatted --dry-run": "run" } },
      "hex.info hex.search": QUERY,
      "new phx.new phx.gen.* ecto.gen.* deps.unlock gettext.extract gettext.merge": "write",
      "deps.get deps.update deps.clean hex.publish archive.install local.hex local.rebar setup": "destroy",
      "ecto.migrate ecto.rollback ecto.create ecto.drop ecto.reset ecto.setup ecto.load": "destroy",
    },
  },

  "dart flutter": {
    sub: {
      format: checksWith("--output -o"),
      fix: fixesWith("--apply"),
      "create clean": "write",
      pub: { sub: { "get add remove upgrade downgrade publish global": OUTWARD } },
      "upgrade install": "destroy",
    },
  },
  "cabal stack opam": { sub: { "install upload update upgrade": OUTWARD, "init new": "write", exec: RUNNER } },
  zig: { sub: { "version env zen": "read", fmt: checksWith("--check"), init: "write" } },
};
