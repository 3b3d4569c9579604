// Writes dist/portable: the program as a bundle, and a launcher that runs it on an installed Deno.
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { discard, writeAtomic } from "../src/base/files.ts";
import { BUNDLE_FLAGS, V8_FLAGS } from "../src/base/self.ts";
import { shellWord } from "../src/base/text.ts";
import { Chunks, importsOf } from "./bundle/chunks.ts";
import { LIGHT_PATH, useLightPath } from "./bundle/light_path.ts";
import { withComputedImports, withLazyRequire } from "./bundle/on_demand.ts";
import { writeStamp } from "./release/address.ts";
import { ROOT, show, workerFiles } from "./support/deno.ts";
import { tieChunks } from "./bundle/tie_chunks.ts";
import { buildWindowApp } from "./support/window_app.ts";

/** Builtins only until Deno starts: each further process would cost a tenth of a whole `aht version`. */
const LAUNCHER = `#!/bin/sh
self=$0
while [ -L "$self" ]; do
  target=$(readlink "$self")
  case $target in
    /*) self=$target ;;
    *) case $self in */*) self=\${self%/*}/$target ;; *) self=$target ;; esac ;;
  esac
done
case $self in */*) here=\${self%/*} ;; *) here=. ;; esac
case \${1:-} in watch) v8=${V8_FLAGS.watcher} ;; *) v8=${V8_FLAGS.usual} ;; esac
for deno in "\${AHT_DENO:-}" "$here/deno" deno "$HOME/.deno/bin/deno" BUILT_WITH; do
  if command -v "$deno" >/dev/null 2>&1; then
    DENO_NO_UPDATE_CHECK=1 DENO_NO_PACKAGE_JSON=1 exec "$deno" ${BUNDLE_FLAGS.join(" ")} $v8 "$here/lib/main.js" "$@"
  fi
done
echo "aht: Deno was not found. Install it (https://deno.com), or set AHT_DENO to its path." >&2
exit 1
`;

const WINDOWS_LAUNCHER = `@echo off\r
setlocal\r
if not defined AHT_DENO set AHT_DENO=deno\r
set DENO_NO_UPDATE_CHECK=1\r
set DENO_NO_PACKAGE_JSON=1\r
"%AHT_DENO%" ${BUNDLE_FLAGS.join(" ")} ${V8_FLAGS.usual} "%~dp0lib\\main.js" %*\r
`;

const START = "src/main.ts", COMMANDS = "src/commands";
const DRIVERS = "src/agents/drivers";
const LISTERS = [START, "src/frontends/cli/context.ts", `${DRIVERS}/claude/history.ts`, `${DRIVERS}/codex/history.ts`];
const READERS = [...LISTERS, `${DRIVERS}/claude/reader.ts`, `${DRIVERS}/codex/reader.ts`];
/** What the commands load whose time is mostly start-up. */
const EVERYDAY = [
  [START, `${COMMANDS}/overview/version.ts`],
  [START, `${COMMANDS}/setup/hook.ts`],
  [...READERS, `${COMMANDS}/overview/status.ts`, `${DRIVERS}/claude/preferences.ts`, `${DRIVERS}/claude/retention.ts`],
  [...READERS, `${COMMANDS}/overview/projects.ts`, `${DRIVERS}/claude/live.ts`, `${DRIVERS}/codex/live.ts`],
  [...LISTERS, `${COMMANDS}/ledger/search.ts`, `${COMMANDS}/ledger/sessions.ts`],
  // A hit in a tool's output is read from its transcript, and masked.
  [...READERS, `${COMMANDS}/ledger/search.ts`, "src/base/mask.ts"],
  [...LISTERS, `${COMMANDS}/insight/report.ts`],
  [...READERS, `${COMMANDS}/ledger/blame.ts`],
];

// Not minified: that inlines a `using` variable with one use, and so never closes its file or frees its lock.
function bundle(entries: string[], folder: string, cwd = ROOT): Promise<void> {
  const flags = ["--quiet", "--code-splitting", "--outdir", folder, ...cwd === ROOT ? [] : ["--no-config"]];
  return show(Deno.execPath(), ["bundle", ...flags, ...entries], { cwd });
}

/**
 * Where the compiled executable starts. Its runtime keeps the bytecode only of what the start imports statically, so this
 * module imports the chunks of the everyday commands before `main.js`.
 */
export const EXECUTABLE_ENTRY = "executable.js";

export const PORTABLE: string = join(ROOT, "dist", "portable");

/** Writes entry points that load the tests' stand-ins before the real ones, and gives their paths. */
function entriesWithDoubles(entries: string[], folder: string): string[] {
  return entries.map((entry) => {
    const imports = ["tests/support/doubles.ts", entry].map((file) => pathToFileURL(join(ROOT, file)).href);
    writeAtomic(join(folder, entry), imports.map((url) => `import ${JSON.stringify(url)};\n`).join(""));
    return join(folder, entry);
  });
}

/** Writes the one bundle that every kind of build holds, into `lib` of a folder that is emptied first. */
export async function buildBundle(folder: string, { withDoubles = false } = {}): Promise<string> {
  const [wrappers, first, lib] = ["wrappers", "first", "lib"].map((name) => join(folder, name));
  const entries = [START, ...workerFiles()];
  discard(folder);
  await bundle(withDoubles ? entriesWithDoubles(entries, wrappers) : entries, first);
  await bundle([LIGHT_PATH], first);
  useLightPath(first, new Chunks(first));
  const firstChunks = new Chunks(first);
  tieChunks(first, firstChunks, [...EVERYDAY, ["src/features/ledger/reading_worker.ts"]]);
  // From within the folder, so that the bundler's comments name no folder of the machine that builds.
  await bundle(entries.map((entry) => entry.replace(/^src\/(.*)ts$/, "./$1js")), lib, first);
  for (const passing of [wrappers, first]) discard(passing);

  const chunks = new Chunks(lib);
  const everyday = chunks.loadedFor(EVERYDAY.flat().map((source) => firstChunks.holderOf(source)));
  for (const [name, { text }] of chunks) {
    Deno.writeTextFileSync(join(lib, name), withLazyRequire(withComputedImports(text)));
  }
  everyday.delete("main.js");
  Deno.writeTextFileSync(join(lib, EXECUTABLE_ENTRY), importsOf([...everyday, "main.js"], EXECUTABLE_ENTRY));
  await buildWindowApp(lib);
  writeStamp(lib);
  return lib;
}

/**
 * Builds into a folder, and gives the path of the launcher. A build `forOthers` names no path of this machine. One
 * `withDoubles` is for tests that record processes, and is never shipped.
 */
export async function buildPortable(
  folder = PORTABLE,
  { forOthers = false, withDoubles = false } = {},
): Promise<string> {
  await buildBundle(resolve(folder), { withDoubles });
  const launcher = LAUNCHER.replace(" BUILT_WITH", () => forOthers ? "" : ` ${shellWord(Deno.execPath())}`);
  Deno.writeTextFileSync(join(folder, "aht"), launcher, { mode: 0o755 });
  Deno.writeTextFileSync(join(folder, "aht.cmd"), WINDOWS_LAUNCHER);
  return join(folder, "aht");
}

if (import.meta.main) console.log(await buildPortable(Deno.args[0]));
