// Makes tests/agents/recordings anew: runs releases of the real agents through the scenes in tests/real/scenes, against
// the mock model and each in a sandbox of its own. Linux only.
// Usage: deno task record:agents [AGENT[@RELEASE]...]
import { join } from "node:path";
import { discard, list } from "../src/base/files.ts";
import { run } from "../src/base/programs.ts";
import { deno, ROOT } from "./support/deno.ts";
import { saveRecording } from "./support/recording.ts";
import { sandboxed } from "./support/sandbox.ts";
import { fromApt, fromNpm, recentNode, SYSTEM_PROGRAMS } from "./support/tools.ts";

const TIMEOUT_MS = 1_200_000;

function fromTests(path: string) {
  return import(new URL(`../tests/real/${path}.ts`, import.meta.url).href);
}

async function wantedReleases(): Promise<[agent: string, release: string][]> {
  const all = list(join(ROOT, "tests", "real", "scenes")).map(({ name }) => name.replace(/\.ts$/, ""));
  const wanted: [string, string][] = [];
  for (const typed of Deno.args.length > 0 ? Deno.args : all) {
    const [agent, release] = typed.split("@");
    if (!all.includes(agent)) throw new Error(`There are no scenes for ${agent}, only for ${all.join(", ")}.`);
    const { releases } = await fromTests(`scenes/${agent}`);
    for (const one of release ? [release] : releases) wanted.push([agent, one]);
  }
  return wanted;
}

/** Whether every scene could be played. Otherwise the earlier recording stays. */
async function record(agent: string, release: string): Promise<boolean> {
  const { real } = await fromTests(`agents/${agent}`);
  const programs = await fromNpm([real.packages[0].replace(/(?<=.)@.*/, `@${release}`)]);
  const PATH = [await recentNode(), programs, "/usr/bin", "/bin"].join(":");
  const scratch = Deno.makeTempDirSync({ prefix: "aht-recording-" });
  const play = [Deno.execPath(), "run", "-A", "--no-check", "--cached-only", "tests/real/support/record.ts"];
  const command = await sandboxed([...play, agent, release], scratch, { PATH });
  const { ok, stderr } = await run(command, { env: Deno.env.toObject(), timeoutMs: TIMEOUT_MS });
  console.log(ok ? `${agent} ${release} is recorded` : `${agent} ${release}:\n${stderr}\nIts files are in ${scratch}`);
  if (!ok) return false;
  saveRecording(scratch, agent, release, await fromTests(`scenes/${agent}`));
  discard(scratch);
  return true;
}

await fromApt(SYSTEM_PROGRAMS);
await deno("install", "--quiet");
const waiting = await wantedReleases();

async function recordWaiting(): Promise<void> {
  for (let next; (next = waiting.shift());) {
    if (!await record(...next)) Deno.exitCode = 1;
  }
}
// One more than the cores: the scenes spend much of their time waiting for a terminal.
await Promise.all(Array.from({ length: navigator.hardwareConcurrency + 1 }, recordWaiting));
