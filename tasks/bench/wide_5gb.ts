import type { Bench } from "../support/bench.ts";
import { measureAll } from "../support/wide/measure.ts";

/** The same as `wide` at 5 GB with 1,000 projects, against a tenth of both. */
export default async function (bench: Bench): Promise<void> {
  const tenth = await measureAll(bench, 500), figures = await measureAll(bench, 5000);
  for (const [name, { ms, denoMs, bytes }] of figures) {
    const detail = `${ms.toFixed(0)} ms, ${(ms / denoMs).toFixed(1)} × Deno${
      bytes ? `, ${(bytes / 1e6).toFixed(0)} MB` : ""
    }`;
    bench.report(name, ms / tenth.get(name)!.ms, 10, "×", detail);
  }
  const [name, { bytes = 0 }] = [...figures].reduce((a, b) => (b[1].bytes ?? 0) > (a[1].bytes ?? 0) ? b : a);
  bench.report(`the most memory, in ${name}`, bytes / 1e6, 500, "MB");
}
