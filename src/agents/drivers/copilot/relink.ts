import { join } from "node:path";
import { digest } from "../../../base/builtins.ts";
import { attempt } from "../../../base/errors.ts";
import { readText } from "../../../base/files.ts";
import { asList, asText, parseObject } from "../../../base/json.ts";
import { Database } from "../../../base/sqlite.ts";
import type { RowChange, Step, Unit } from "../../../plan/steps.ts";
import type { FolderState, Move, Moves, Store, Task } from "../../contract/agent.ts";
import { pathsFrom, splicing } from "../../shared/repoint.ts";
import { moveTexts, setText } from "../../shared/small_files.ts";
import { oneTask, taskEach, taskPerItem } from "../../shared/tasks.ts";
import type { CopilotHistory, CopilotSession } from "./history.ts";
import { inHome, WORKSPACE } from "./layout.ts";
import { olderEdits } from "./older.ts";
import { REWIND_INDEXES, rewindIndexAt } from "./rewind.ts";
import { workspaceAt } from "./workspace.ts";

/** Trust and approvals stay behind: they are the user's to grant again. */
export function relink(store: Store, history: CopilotHistory, { sessions, folders }: Moves<CopilotSession>): Task[] {
  const leaving = new Set(sessions.map(({ item }) => item));
  const staying = history.sessions.filter((session) => !leaving.has(session));
  return [
    ...taskEach(sessions, (move) => moveSession(store, move)),
    ...oneTask(folders, (moves) => moveSidebars(store, staying, moves)),
  ];
}

function moveSession(store: Store, move: Move<CopilotSession>): Unit {
  const { item: { id, path, folder, older }, to } = move, paths = pathsFrom(folder, move);
  if (older) {
    if (!folder) throw new Error(`${path} is in an older format that records no folder`);
    return { steps: splicing(path, olderEdits({ path }, paths)) };
  }
  const rewind = REWIND_INDEXES.map((name) => join(path, name)).flatMap((index): Step[] => {
    const text = readText(index);
    if (text === undefined) return [];
    const moved = rewindIndexAt(text, paths);
    return moved === undefined ? [{ do: "set-aside", path: index }] : setText(index, moved);
  });
  const rows = changeIndex(store, (index) => [
    { update: "sessions", key: { id }, set: { cwd: to } },
    ...index.rows("session_files", { session_id: id }).flatMap(({ id, file_path }, _, all) => {
      const moved = paths.apply(asText(file_path));
      // A session lists each path once, and may have touched the new one already.
      const listed = all.some((row) => row.file_path === moved);
      return listed ? [] : [{ update: "session_files", key: { id }, set: { file_path: moved } }];
    }),
  ]);
  const workspace = join(path, WORKSPACE);
  return {
    steps: [...rewind, ...rows, ...setText(workspace, workspaceAt(readText(workspace), id, { to, paths }))],
    notes: rewind.some((step) => step.do === "set-aside")
      ? ["Copilot's /rewind list of a session is in a format that aht does not know, and was set aside."]
      : [],
  };
}

/** The index only serves Copilot's search of past sessions, so one that cannot be read holds nothing up. */
function changeIndex(store: Store, changesOf: (index: Database) => RowChange[]): Step[] {
  const path = inHome(store, "session-store.db");
  const changes = attempt(() => {
    using index = new Database(path);
    return index.columns("sessions").includes("cwd") ? changesOf(index) : undefined;
  });
  return changes ? [{ do: "sql", path, changes }] : [];
}

function sidebarOf(store: Store, folder: string): string {
  return inHome(store, "sidebar-sessions-state", `${digest("sha256", folder)}.json`);
}

function moveSidebars(store: Store, staying: CopilotSession[], moves: Move<FolderState>[]): Unit {
  const idsIn = (text?: string) => asList(parseObject(text)?.sessionIds);
  const listing = (text: string | undefined, cwd: string, ids: unknown[]) =>
    JSON.stringify({ ...parseObject(text), cwd, sessionIds: [...new Set(ids)] }, null, 2);
  return {
    steps: moveTexts(moves.map(({ item: { folder }, to }) => {
      const from = sidebarOf(store, folder), text = readText(from);
      const left = idsIn(text).filter((id) =>
        staying.some((session) => session.id === id && session.folder === folder)
      );
      return {
        from,
        to: sidebarOf(store, to),
        left: left.length > 0 ? listing(text, folder, left) : undefined,
        join: (there, ours) =>
          listing(there ?? ours, to, [...idsIn(there), ...idsIn(ours).filter((id) => !left.includes(id))]),
      };
    })),
  };
}

export function remove(store: Store, _history: CopilotHistory, { sessions, folders }: CopilotHistory): Task[] {
  const rowsOf = (id: string) => (index: Database): RowChange[] => [
    ...index.all<{ name: string }>("SELECT name FROM sqlite_master WHERE type = 'table'")
      .filter(({ name }) => index.columns(name).includes("session_id"))
      .map(({ name }) => ({ delete: name, key: { session_id: id } })),
    { delete: "sessions", key: { id } },
  ];
  return [
    ...taskPerItem(
      sessions,
      ({ id, path }) => ({ steps: [{ do: "set-aside", path }, ...changeIndex(store, rowsOf(id))] }),
    ),
    ...taskPerItem(folders, ({ folder }) => ({ steps: setText(sidebarOf(store, folder), undefined) })),
  ];
}
