// Writes dist/portable: the program as a bundle, and a launcher that runs it on an installed Deno.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { discard, filesBelow, writeAtomic } from "../src/base/files.ts";
import { BUNDLE_FLAGS, V8_FLAGS } from "../src/base/self.ts";
import { shellWord } from "../src/base/text.ts";
import { writeStamp } from "./release/address.ts";
import { deno, ROOT, workerFiles } from "./support/deno.ts";
import { compiledAtOnce } from "./support/eager.ts";
import { tieChunks } from "./support/tie_chunks.ts";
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

/**
 * Two things in a bundle would each cost every run most of a Deno start-up. Deno reads all chunks that an `import()`
 * names before it runs any, unless the name is computed. And the bundler's shared chunk, which all others import, sets
 * up `require` for the few libraries that use it.
 */
function loadedOnDemand(chunk: string): string {
  return chunk.replace(/\bimport\(("\.\.?\/[^"]+\.js")\)/g, "import([$1][0])").replace(
    /import ?\{ ?createRequire as (\w+) ?\} ?from ?"node:module";/,
    'var $1=(from)=>(name)=>process.getBuiltinModule("node:module").createRequire(from)(name);',
  );
}

const START = "src/main.ts", COMMANDS = "src/commands";
const DRIVERS = "src/agents/drivers";
const READERS = [
  START,
  "src/frontends/cli/context.ts",
  `${DRIVERS}/claude/reader.ts`,
  `${DRIVERS}/codex/reader.ts`,
];
/** What the commands load whose time is mostly start-up. */
const EVERYDAY = [
  [START, `${COMMANDS}/overview/version.ts`],
  [START, `${COMMANDS}/setup/hook.ts`],
  [...READERS, `${COMMANDS}/overview/status.ts`, `${DRIVERS}/claude/preferences.ts`, `${DRIVERS}/claude/retention.ts`],
  [...READERS, `${COMMANDS}/ledger/search.ts`],
];

/** The bundler's comment on where code came from, which names folders of the machine that builds. */
const ORIGIN = /^\/\/ .*\/first\/.*\.js\n/gm;

/** Of a chunk this large, a run calls too little for compiling it all to pay. */
const LARGE_LIBRARY = 200_000;

// Not minified: that inlines a `using` variable with one use, and so never closes its file or frees its lock.
function bundle(entries: string[], folder: string): Promise<void> {
  return deno("bundle", "--quiet", "--code-splitting", "--outdir", folder, ...entries);
}

export const PORTABLE: string = join(ROOT, "dist", "portable");

/** Writes entry points that load the tests' stand-ins before the real ones, and gives their paths. */
function entriesWithDoubles(entries: string[], folder: string): string[] {
  return entries.map((entry) => {
    const imports = ["tests/support/doubles.ts", entry].map((file) => pathToFileURL(join(ROOT, file)).href);
    writeAtomic(join(folder, entry), imports.map((url) => `import ${JSON.stringify(url)};\n`).join(""));
    return join(folder, entry);
  });
}

/**
 * Builds into a folder, and gives the path of the launcher. A build `forOthers` names no path of this machine. One
 * `withDoubles` is for tests that record processes, and is never shipped.
 */
export async function buildPortable(
  folder = PORTABLE,
  { forOthers = false, withDoubles = false } = {},
): Promise<string> {
  discard(folder);
  const first = join(folder, "first"), entries = [START, ...workerFiles()], wrappers = join(folder, "wrappers");
  await bundle(withDoubles ? entriesWithDoubles(entries, wrappers) : entries, first);
  discard(wrappers);
  tieChunks(first, [...EVERYDAY, workerFiles()]);
  await bundle(entries.map((entry) => join(first, entry.replace(/^src\/(.*)ts$/, "$1js"))), join(folder, "lib"));
  discard(first);
  for (const name of filesBelow(join(folder, "lib"))) {
    const path = join(folder, "lib", name), text = loadedOnDemand(Deno.readTextFileSync(path)).replace(ORIGIN, "");
    Deno.writeTextFileSync(path, text.length > LARGE_LIBRARY ? text : compiledAtOnce(text));
  }
  await buildWindowApp(join(folder, "lib"));
  writeStamp(join(folder, "lib"));
  const launcher = LAUNCHER.replace(" BUILT_WITH", () => forOthers ? "" : ` ${shellWord(Deno.execPath())}`);
  Deno.writeTextFileSync(join(folder, "aht"), launcher, { mode: 0o755 });
  Deno.writeTextFileSync(join(folder, "aht.cmd"), WINDOWS_LAUNCHER);
  return join(folder, "aht");
}

if (import.meta.main) console.log(await buildPortable(Deno.args[0]));
