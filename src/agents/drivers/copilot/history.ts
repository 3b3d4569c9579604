import { join } from "node:path";
import { attempt } from "../../../base/errors.ts";
import { list, mtimeOf, readText, stampOf, stat } from "../../../base/files.ts";
import { asText, asTime, parseObject } from "../../../base/json.ts";
import type { FolderState, History, Session, Store } from "../../contract/agent.ts";
import { readOrReport } from "../../shared/problems.ts";
import { EVENTS, foldersOf, inHome, SIDEBAR, WORKSPACE } from "./layout.ts";
import { firstMentions, olderId } from "./older.ts";

export interface CopilotSession extends Session {
  /** Its folder of files, or its one file if it is `older`. */
  path: string;
  older?: boolean;
}

export interface CopilotHistory extends History<CopilotSession> {
  /** Sessions that were opened and have had no prompt. They are no history, but one may be open. */
  unprompted?: Pick<CopilotSession, "id" | "folder" | "path">[];
}

type Facts = [folder: string, began: number];

export async function history(store: Store): Promise<CopilotHistory> {
  const problems: string[] = [], sessions = new Map<string, CopilotSession>(), unprompted = [];
  const entries = [...new Set(foldersOf(store))].flatMap((parent) =>
    list(parent).filter(({ name }) => !name.startsWith(".")).map(({ name, isFile }) => ({
      name,
      isFile,
      path: join(parent, name),
    }))
  );
  for (const { name: id, path } of entries.filter(({ isFile }) => !isFile)) {
    const found = readOrReport(problems, path, () => [WORKSPACE, EVENTS].map((name) => stat(join(path, name))));
    const [workspace, events] = found ?? [];
    if (!workspace && !events) continue;
    const facts = workspace
      ? await workspaceFacts(store, join(path, WORKSPACE), workspace)
      : readOrReport(problems, path, () => mentions(store, join(path, EVENTS), events!));
    if (!facts) problems.push(`${path} has no ${WORKSPACE} that aht can read.`);
    else if (!events) unprompted.push({ id, path, folder: facts[0] });
    else sessions.set(id, sessionOf(id, path, facts, events, workspace));
  }
  for (const { name, path } of entries.filter(({ isFile }) => isFile)) {
    const id = olderId(name);
    // Copilot leaves the old file behind when it converts a session.
    if (!id || sessions.has(id)) continue;
    readOrReport(problems, path, () => {
      const info = Deno.statSync(path);
      sessions.set(id, { ...sessionOf(id, path, mentions(store, path, info), info), older: true });
    });
  }
  return { sessions: [...sessions.values()], folders: sidebars(store, problems), problems, unprompted };
}

function sessionOf(
  id: string,
  path: string,
  [folder, began]: Facts,
  events: Deno.FileInfo,
  workspace?: Deno.FileInfo,
): CopilotSession {
  const updated = mtimeOf(events), stamp = `${stampOf(events)} ${workspace ? stampOf(workspace) : ""}`;
  return { id, folder, began: began || updated, updated, bytes: events.size, stamp, path };
}

function mentions(store: Store, path: string, info: Deno.FileInfo): Facts {
  return store.facts.of(path, info, () => firstMentions(path));
}

/** The YAML library is slow to load, so it loads only for a file that has changed. */
async function workspaceFacts(store: Store, path: string, info: Deno.FileInfo): Promise<Facts | null | undefined> {
  const known = attempt(() =>
    store.facts.of<Facts | null>(path, info, () => {
      throw new Error("not known yet");
    })
  );
  if (known !== undefined) return known;
  const { parseWorkspace } = await import("./workspace.ts");
  return attempt(() =>
    store.facts.of(path, info, (): Facts | null => {
      const workspace = parseWorkspace(readText(path) ?? "");
      return workspace ? [asText(workspace.cwd), asTime(workspace.created_at) ?? 0] : null;
    })
  );
}

function sidebars(store: Store, problems: string[]): FolderState[] {
  const parent = inHome(store, "sidebar-sessions-state");
  const folders = (readOrReport(problems, parent, () => list(parent)) ?? []).map(({ name }) => {
    const path = join(parent, name);
    return attempt(() => store.facts.of(path, Deno.statSync(path), () => asText(parseObject(readText(path))?.cwd)));
  });
  return [...new Set(folders)].flatMap((folder) => folder ? [{ kind: SIDEBAR, folder, minor: true }] : []);
}
