import type { Bench } from "../support/bench.ts";
import { measureAll } from "../support/wide/measure.ts";

/** Every command, the window's requests and the MCP tools against an empty Deno script, at 500 MB and at 5 MB. */
export default async function (bench: Bench): Promise<void> {
  const small = await measureAll(bench, 5);
  for (const [name, { ms, denoMs }] of await measureAll(bench, 500)) {
    const other = small.get(name)!, atSmall = `at 5 MB ${(other.ms / other.denoMs).toFixed(1)} ×`;
    bench.report(name, ms / denoMs, Infinity, "×", `${ms.toFixed(0)} ms; ${atSmall}`);
  }
}
