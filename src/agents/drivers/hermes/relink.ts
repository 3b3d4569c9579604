import { asText } from "../../../base/json.ts";
import type { PathMap } from "../../../base/path_map.ts";
import type { Database, Row } from "../../../base/sqlite.ts";
import type { RowChange, Step } from "../../../plan/steps.ts";
import type { Moves, Store, Task } from "../../contract/agent.ts";
import { openKnown, readDatabases } from "../../shared/databases.ts";
import { sqlSteps } from "../../shared/rows.ts";
import { oneTask } from "../../shared/tasks.ts";
import type { HermesHistory, HermesSession } from "./history.ts";
import { databasesOf, PROJECTS, SCHEMA } from "./layout.ts";

export function relink(store: Store, _history: HermesHistory, { sessions, folders }: Moves<HermesSession>): Task[] {
  const targets = new Map<unknown, string>(folders.map(({ item, to }) => [item.folder, to]));
  return [
    ...[...Map.groupBy(sessions, ({ item }) => item.database)].flatMap(([path, moves]) =>
      oneTask(moves, () => {
        using database = openKnown(path, SCHEMA);
        const changes = moves.flatMap(({ item: { id, folder }, to, paths }) =>
          database.rows("sessions", { id }).map((row) => ({
            update: "sessions",
            key: { id },
            set: database.fitting("sessions", placeOf(row, to, paths.with(folder, to))),
          }))
        );
        return sqlSteps(path, changes);
      })
    ),
    ...oneTask(
      folders,
      () => readDatabases(databasesOf(store, "projects.db"), PROJECTS, [], (list) => moveListed(list, targets)),
    ),
  ];
}

/** The columns that file a session. The repository outranks the folder, so one that has been left is forgotten. */
export function placeOf({ git_repo_root: root }: Row, to: string, paths: PathMap): Row {
  const moved = paths.apply(asText(root));
  // A linked worktree lies outside the repository that it is filed under.
  const inside = paths.spelling.contains(moved, to), worktree = moved !== root && moved !== "";
  return { cwd: to, git_repo_root: inside || worktree ? moved : null };
}

function moveListed(database: Database, targets: Map<unknown, string>): Step[] {
  const folders = database.rows("project_folders").filter(({ path }) => targets.has(path));
  const changes: RowChange[] = [
    ...database.rows("projects").filter(({ primary_path }) => targets.has(primary_path)).map(({ id, primary_path }) => (
      { update: "projects", key: { id }, set: { primary_path: targets.get(primary_path)! } }
    )),
    // All leave before any arrives, since the path is part of the key and two folders may have swapped.
    ...folders.map(({ project_id, path }) => ({ delete: "project_folders", key: { project_id, path } })),
    ...folders.map((row) => ({ insert: "project_folders", row: { ...row, path: targets.get(row.path)! } })),
  ];
  return sqlSteps(database.path, changes);
}
