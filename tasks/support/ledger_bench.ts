// What the suites for the ledger measure at any size.
import { join } from "node:path";
import { discard, filesBelow } from "../../src/base/files.ts";
import { shellWord } from "../../src/base/text.ts";
import { ledgerFolder } from "../../src/features/ledger/database.ts";
import type { Bench, BenchHome } from "./bench.ts";
import { fromConda } from "./tools.ts";

export const STORES = [".claude/projects", ".codex/sessions"];

interface Planted {
  kind: string;
  parts: string[];
  place: string;
  id: string;
}

interface Truth {
  bytes: number;
  planted: Planted[];
  sessions: { agent: string; id: string; cwd: string; file: string; bytes: number }[];
}

/** What the maker of a corpus has noted of it. */
export function truthOf(home: BenchHome): Truth {
  return JSON.parse(Deno.readTextFileSync(join(home.dir, "corpus-truth.json")));
}

/** A cold index against restic's first backup, with its size and memory. */
export async function benchIndex(bench: Bench, home: BenchHome, { runs = 3, mostMemoryMb = 400 }): Promise<void> {
  const restic = join(await fromConda("restic=0.18.1"), "restic"), repository = join(bench.work, "restic-for-index");
  const env = { RESTIC_REPOSITORY: repository, RESTIC_PASSWORD: "bench" },
    ledger = ledgerFolder(join(home.dir, ".aht"));
  let peak = 0;
  const index = async () => void (peak = Math.max(peak, await home.peakMemory([home.program, "sync"])));
  await bench.compare("cold index against restic's first backup", { before: () => discard(ledger), run: index }, {
    before: () => (discard(repository), home.exec([restic, "init", "--no-cache"], { env })),
    run: () => home.exec([restic, "backup", "--no-cache", "--quiet", ...STORES], { env }),
  }, { target: 2, runs, warmUps: 0 });
  discard(repository);
  const bytes = filesBelow(ledger).reduce((sum, name) => sum + Deno.statSync(join(ledger, name)).size, 0);
  bench.report("size of the ledger, of the corpus", 100 * bytes / truthOf(home).bytes, 20, "%");
  if (peak > 0) bench.report("memory of a cold index", peak / 1e6, mostMemoryMb, "MB");
  else console.log("  The memory of a cold index is measured on Linux only.");
}

/** Counts the planted words that a search misses, and the planted keys that the ledger's files hold. */
export async function benchCompleteness(bench: Bench, home: BenchHome): Promise<void> {
  const { planted } = truthOf(home), keys = planted.filter(({ kind }) => kind === "key");
  const missed = planted.filter(({ kind, parts, id }) =>
    kind !== "key" && JSON.parse(home.aht("search", parts[0], "--json")).hits[0]?.session !== id
  );
  bench.report(`planted words missed, of ${planted.length - keys.length}`, missed.length, 0, "");
  const rg = await ripgrep(), pieces = keys.map(({ parts }) => parts[1].slice(4, 16));
  const leaked = pieces.filter((piece) =>
    home.exec(["sh", "-c", `${shellWord(rg)} -ail ${piece} .aht/ledger; [ $? -le 1 ]`]) !== ""
  );
  bench.report(`planted keys in the ledger, of ${keys.length}`, leaked.length, 0, "");
}

export async function ripgrep(): Promise<string> {
  return join(await fromConda("ripgrep=15.2.0"), "rg");
}

/** Queries of each kind, by name. */
export function queriesOf(home: BenchHome): Record<string, string[]> {
  const rare = truthOf(home).planted.find(({ place }) => place === "end of long output")!.parts[0];
  return {
    "a rare word": [rare],
    "a common word": ["error"],
    "two common words": ["database", "timeout"],
    "a word that only tools have": ["export"],
    "a rare and a common word": [rare, "error"],
  };
}
