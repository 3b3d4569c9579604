// What the agents that keep their sessions in SQLite have in common, for listing their sessions.
import { Database } from "../../base/sqlite.ts";
import type { Session, Store } from "../contract/agent.ts";
import { readOrReport } from "./problems.ts";

export interface RowSession extends Session {
  /** The file that has its rows. Absent for a session in one of the agent's older layouts. */
  database?: string;
}

/** For each table, the columns that aht needs. */
export type Schema = Record<string, string[]>;

/** Why a database is not of the expected layout, if it is not. */
export function layoutProblem(database: Database, schema: Schema): string | undefined {
  const missing = Object.entries(schema).flatMap(([table, columns]) =>
    columns.filter((name) => !database.columns(table).includes(name)).map((name) => `${table}.${name}`)
  );
  if (missing.length > 0) {
    return `${database.path} has a layout that aht does not know (no ${missing[0]}), and is left alone.`;
  }
}

/** Opens a database for reading, at one moment. Throws unless it is of the expected layout. */
export function openKnown(path: string, schema: Schema): Database {
  using stack = new DisposableStack();
  const database = stack.use(new Database(path)).frozen();
  const problem = layoutProblem(database, schema);
  if (problem) throw new Error(problem);
  stack.move();
  return database;
}

/** Reads each database that is recognised. The first is the store's main one, so it throws when that cannot be read. */
export function readDatabases<T>(
  paths: readonly string[],
  schema: Schema,
  problems: string[],
  read: (database: Database) => T[],
): T[] {
  const readOne = (path: string) => {
    using database = new Database(path);
    const problem = layoutProblem(database.frozen(), schema);
    if (problem) problems.push(problem);
    return problem ? [] : read(database);
  };
  return paths.flatMap((path, i) => i === 0 ? readOne(path) : readOrReport(problems, path, () => readOne(path)) ?? []);
}

/** The size of a session's rows. Adding them up visits each, so the sum is kept until the session's stamp changes. */
export function bytesOfRows(store: Store, database: Database, id: string, stamp: string, query: string): number {
  return store.facts.of(`${database.path} ${id}`, stamp, () => Number(database.all(query, id)[0].bytes));
}

/** Of sessions with one id, the first. The others are what an agent left behind when it changed its layout. */
export function firstOfEach<S extends Session>(sessions: readonly S[]): S[] {
  return [...Map.groupBy(sessions, ({ id }) => id).values()].map(([first]) => first);
}
