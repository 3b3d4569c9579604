import { join } from "node:path";
import { readText } from "../../base/files.ts";
import { type Foreign, parseObject } from "../../base/json.ts";
import type { Whereabouts } from "../../projects/whereabouts.ts";

/** Whether `handoverNotices` may have something to say. Every start of an agent asks, so it loads and validates nothing. */
export function hasHandoverNews({ dataFolder }: Whereabouts, folder: string): boolean {
  const text = readText(join(dataFolder, "registry.json")) ?? "";
  return /"away"|"told": ?false/.test(text) && Object.values<Foreign>(parseObject(text)?.projects ?? {})
    .some((project) => (project?.away || project?.returned?.told === false) && folder.startsWith(project.real_path));
}
