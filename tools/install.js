// Lets `npm run demo` start from a fresh clone: installs the dependencies if they are missing, and builds.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

execSync(
  existsSync("node_modules/.bin/deno") ? "node tools/build.js" : "npm ci --loglevel=error --no-audit --no-fund",
  { stdio: "inherit" },
);
