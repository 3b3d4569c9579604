import { attempt } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import type { Progress } from "../../base/progress.ts";
import type { Context } from "../../projects/context.ts";
import { Registry } from "../../projects/registry.ts";
import { excessOf, excludesOf, type Limits, limitsOf, scan } from "../trees/scan.ts";

export interface Coverage {
  max_files: number;
  max_mb: number;
  projects: number;
  covered: number;
  /** The largest first. */
  cut_off: (Limits & { project: string; reason: string; biggest: (Limits & { folder: string })[] })[];
}

const BIGGEST = 5;

/** Which of the tracked projects, or whether one folder, is over a limit, and what makes it so. */
export async function coverage(
  context: Context,
  { folder, maxFiles, progress }: { folder?: string; maxFiles?: number; progress?: Progress },
): Promise<Coverage> {
  const usual = limitsOf(context);
  const limits = { ...usual, files: maxFiles ?? usual.files };
  const projects = folder ? [folder] : [...new Registry(context).projects.values()].map(({ real_path }) => real_path)
    .filter((path) => attempt(() => stat(path)?.isDirectory));
  const cut_off: Coverage["cut_off"] = [];
  for (const [i, project] of projects.entries()) {
    progress?.("Counting", i, projects.length);
    const found = await scan(context, project, { excludes: excludesOf(context) }).catch(() => undefined);
    const { files = 0, bytes = 0, entries = [] } = found ?? {};
    const reason = found ? excessOf(found, limits) : "a folder that cannot be read";
    if (!reason) continue;
    const measure = files > limits.files ? "files" : "bytes";
    const tops = Map.groupBy(
      entries.filter(({ kind }) => kind === "file" || kind === "link"),
      ({ name }) => /^[^/]*\/?/.exec(name)![0],
    );
    const biggest = [...tops].map(([folder, held]) => (
      { folder, files: held.length, bytes: held.reduce((sum, { size = 0 }) => sum + size, 0) }
    )).sort((a, b) => b[measure] - a[measure]).slice(0, BIGGEST);
    cut_off.push({ project, files, bytes, reason, biggest });
  }
  return {
    max_files: limits.files,
    max_mb: limits.bytes / 1e6,
    projects: projects.length,
    covered: projects.length - cut_off.length,
    cut_off: cut_off.sort((a, b) => b.files - a.files),
  };
}
