import { readText } from "../../../base/files.ts";
import { asList, type Foreign, isObject, type Json, mapStrings } from "../../../base/json.ts";
import { parseJsonc } from "../../../base/jsonc.ts";
import type { Unit } from "../../../plan/steps.ts";
import type { FolderState, Move, Store } from "../../contract/agent.ts";
import { configFile, lockOf, recordedPath } from "./layout.ts";

/** What the user has allowed a path to do unasked. It stays with the path, so that Claude Code asks in the new one. */
const TRUST = /^(hasTrustDialog|hasClaudeMdExternalIncludes)/;

/** Re-keys `projects[path]` and `githubRepoPaths` in `.claude.json`. */
export function moveSettings(store: Store, moves: Move<FolderState>[]): Unit {
  const path = configFile(store), config = parseJsonc(readText(path) ?? "", path);
  const projects: Record<string, Foreign> = config.projects ?? {};
  const entries = new Map<string, Foreign>(), notes: string[] = [];
  const configured = moves.filter(({ item }) => isObject(projects[item.folder]));
  const part = (folder: string, trust: boolean) =>
    Object.fromEntries(Object.entries(projects[folder]).filter(([field]) => TRUST.test(field) === trust));

  const following = configured.filter(({ sameDirectory }) => sameDirectory);
  for (const { item } of following) entries.set(item.folder, part(item.folder, true));
  for (const { item, to, paths } of following) {
    const carried = JSON.parse(mapStrings(JSON.stringify(part(item.folder, false)), (value) => paths.apply(value)));
    const key = recordedPath(store, to);
    entries.set(key, merged(entries.get(key) ?? projects[key], carried));
  }
  for (const { item: { folder }, sameDirectory } of configured) {
    const { mcpServers, allowedTools } = projects[folder];
    if (!sameDirectory && Object.keys({ ...mcpServers, ...allowedTools }).length > 0) {
      notes.push(
        `The MCP servers and allowed tools of ${folder} stay under that path in ${path}, ` +
          "because the new folder is not provably the same directory.",
      );
    }
  }

  const targets = new Map(moves.map(({ item, to }) => [item.folder, recordedPath(store, to)]));
  const changes = [
    ...entries.entries().map(([folder, entry]) => ({
      at: ["projects", folder],
      was: projects[folder],
      value: Object.keys(entry).length > 0 ? entry : undefined,
    })),
    ...Object.entries<Json>(config.githubRepoPaths ?? {}).filter(([, was]) => Array.isArray(was)).map((
      [repository, was],
    ) => ({
      at: ["githubRepoPaths", repository],
      was,
      value: [...new Set(asList(was).map((folder) => targets.get(folder) ?? folder))],
    })),
  ].filter(({ was, value }) => JSON.stringify(was) !== JSON.stringify(value));
  return { steps: changes.length > 0 ? [{ do: "edit", path, changes }] : [], locks: [lockOf(path)], notes };
}

/** What the target has stays; lists and tables are joined. A server that both define stays whole. */
function merged(there: Foreign, carried: Foreign): Foreign {
  const entry = { ...carried, ...there };
  for (const [field, value] of Object.entries(carried)) {
    if (Array.isArray(value)) entry[field] = [...new Set([...asList(there?.[field]), ...value])];
    else if (isObject(value)) entry[field] = { ...value, ...there?.[field] };
  }
  return entry;
}
