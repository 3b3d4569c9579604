// Times whole processes side by side with their peers, and prints each ratio against its target.
// Usage: deno task bench [--seed N] [SUITE...]     The suites are the files in tasks/bench.
// One whose name ends in _5gb takes minutes and about 10 GB of disk, and runs only when named.
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { discard, list } from "../src/base/files.ts";
import { buildPortable } from "./build_portable.ts";
import { Bench } from "./support/bench.ts";

const { values, positionals } = parseArgs({
  args: Deno.args,
  allowPositionals: true,
  options: { seed: { type: "string" } },
});
const known = list(join(import.meta.dirname!, "bench")).map(({ name }) => name.replace(/\.ts$/, "")).sort();
const unknown = positionals.find((name) => !known.includes(name));
if (unknown) throw new Error(`There is no suite ${unknown}. There are: ${known.join(", ")}.`);

const work = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "aht-bench-" }));
try {
  const seed = Number(values.seed ?? Math.floor(Math.random() * 1e6));
  const bench = await Bench.start(
    work,
    resolve(Deno.env.get("AHT") ?? await buildPortable(join(work, "portable"))),
    seed,
  );
  console.log(`Seed ${seed}, ${navigator.hardwareConcurrency} cores, Deno ${Deno.version.deno}. Times are medians.`);
  for (const name of positionals.length > 0 ? positionals : known.filter((name) => !name.endsWith("_5gb"))) {
    console.log(`\n${name}`);
    await (await import(new URL(`./bench/${name}.ts`, import.meta.url).href)).default(bench);
  }
  console.log(`\n${bench.missed === 0 ? "Every target was met." : `${bench.missed} missed.`}`);
} finally {
  discard(work);
}
