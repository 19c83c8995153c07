// Lets `npm run demo` start from a fresh clone: installs the development tools if they are missing, and builds.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

const install = "npm ci --include=dev --loglevel=error --no-audit --no-fund";
execSync(existsSync("node_modules/.bin/deno") ? "node tools/build.js" : install, { stdio: "inherit" });
