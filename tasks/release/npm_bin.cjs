#!/usr/bin/env node
// The `aht` command of the npm package. Only what a person types goes through Node: hooks and the watcher start Deno.
const { spawn } = require("node:child_process");
const { constants } = require("node:os");
const { dirname, join } = require("node:path");
const { denoFlags, v8Flags } = require("./package.json").aht;

/** The executable itself, which is there also where npm runs no install scripts. */
function findDeno() {
  const { platform, arch } = process, name = `@deno/${platform}-${arch}${platform === "linux" ? "-glibc" : ""}`;
  try {
    const manifest = require.resolve(`${name}/package.json`, {
      paths: [dirname(require.resolve("deno/package.json"))],
    });
    return join(dirname(manifest), platform === "win32" ? "deno.exe" : "deno");
  } catch {
    return fail(`${name} is not installed. Install aht again, with npm's optional dependencies.`);
  }
}

function fail(message) {
  console.error(`aht: ${message}`);
  process.exit(1);
}

const args = process.argv.slice(2), flags = [...denoFlags, args[0] === "watch" ? v8Flags.watcher : v8Flags.usual];
const child = spawn(findDeno(), [...flags, join(__dirname, "lib", "main.js"), ...args], {
  stdio: "inherit",
  env: { ...process.env, DENO_NO_UPDATE_CHECK: "1", DENO_NO_PACKAGE_JSON: "1" },
});
// The terminal sends Ctrl-C to both, and aht may be leaving it to an agent.
process.on("SIGINT", () => {});
for (const signal of ["SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
child.on("error", ({ message }) => fail(`Deno could not be started: ${message}`));
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
