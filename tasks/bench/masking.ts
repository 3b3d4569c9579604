import { join } from "node:path";
import { list } from "../../src/base/files.ts";
import { findSecrets } from "../../src/base/mask.ts";
import type { Bench } from "../support/bench.ts";

const SOURCE = /\.(?:[cm]?[jt]s|json|md|ya?ml)$/;

/** The folders of the npm packages in deno.lock, as Deno has cached them. */
function packageFolders(): string[] {
  const root = join(import.meta.dirname!, "..", "..");
  const args = ["info", "--json", join(root, "src", "main.ts")];
  const { stdout } = new Deno.Command(Deno.execPath(), { args, cwd: root }).outputSync();
  const { npmPackages } = JSON.parse(new TextDecoder().decode(stdout));
  return Object.values<{ localPath?: string }>(npmPackages).flatMap(({ localPath }) => localPath ?? []);
}

function sourceFiles(folder: string): string[] {
  return list(folder).flatMap(({ name, isDirectory }) => {
    const path = join(folder, name);
    return isDirectory ? sourceFiles(path) : SOURCE.test(name) ? path : [];
  });
}

/** Published packages hold no live credential, so all that is masked in them is a false alarm or an example. */
export default function (bench: Bench): void {
  const folders = packageFolders();
  const values = new Set<string>();
  let [lines, characters, alarms, ms] = [0, 0, 0, 0];
  for (const path of folders.flatMap(sourceFiles)) {
    const text = Deno.readTextFileSync(path);
    const began = performance.now();
    const found = findSecrets(text);
    ms += performance.now() - began;
    lines += text.split("\n").length;
    characters += text.length;
    alarms += found.length;
    for (const { start, end, fingerprint } of found.filter(({ fingerprint }) => !values.has(fingerprint))) {
      values.add(fingerprint);
      console.log(`    ${JSON.stringify(text.slice(Math.max(0, start - 30), Math.min(end, start + 40)))}`);
    }
  }
  if (lines === 0) throw new Error("No npm package is cached. Run deno install.");
  const detail = `${alarms} (${values.size} different) in ${lines} lines of ${folders.length} packages`;
  bench.report("values masked in 100,000 lines of source", alarms / lines * 1e5, 5, "", detail);
  bench.report("time to scan a MB", ms / (characters / 1e6), Infinity, "ms", `${(characters / 1e6).toFixed(0)} MB`);
}
