import { Database, matching, quoteName, type Row } from "../base/sqlite.ts";
import type { RowChange, Step } from "./steps.ts";

/** The databases that an operation writes. Each stays open, and one that was locked is not waited for twice. */
export class Transactions implements Disposable {
  private readonly databases = new Map<string, Database>();
  private readonly unusable = new Map<string, unknown>();
  private readonly begun = new Set<Database>();

  /** Makes a step's changes without committing them, and returns the rows as they were. */
  prepare({ path, changes, unless }: Extract<Step, { do: "sql" }>): { table: string; row: Row }[] {
    const database = this.begin(path);
    if (unless && database.rows(unless.table, unless.key).length > 0) return [];
    return changes.flatMap((change) => apply(database, change));
  }

  commit(path: string): void {
    const database = this.databases.get(path)!;
    if (!this.begun.has(database)) return;
    database.run("COMMIT");
    this.begun.delete(database);
  }

  /** Drops what was not committed. */
  abandon(): void {
    for (const database of this.begun) {
      this.databases.delete(database.path);
      database[Symbol.dispose]();
    }
    this.begun.clear();
  }

  [Symbol.dispose](): void {
    for (const database of this.databases.values()) database[Symbol.dispose]();
    this.databases.clear();
  }

  private begin(path: string): Database {
    if (this.unusable.has(path)) throw this.unusable.get(path);
    try {
      const database = this.databases.get(path) ?? new Database(path, { write: true });
      this.databases.set(path, database);
      if (!this.begun.has(database)) database.run("BEGIN IMMEDIATE");
      this.begun.add(database);
      return database;
    } catch (error) {
      this.unusable.set(path, error);
      throw error;
    }
  }
}

function apply(database: Database, change: RowChange): { table: string; row: Row }[] {
  if ("insert" in change) {
    const names = Object.keys(change.row).map(quoteName);
    const marks = names.map(() => "?");
    const sql = `INSERT INTO ${quoteName(change.insert)} (${names}) VALUES (${marks}) ON CONFLICT DO NOTHING`;
    database.run(sql, ...Object.values(change.row));
    return [];
  }
  const table = "update" in change ? change.update : change.delete;
  const set = "update" in change ? change.set : {};
  const before = database.rows(table, change.key);
  const action = "update" in change
    ? `UPDATE ${quoteName(table)} SET ${Object.keys(set).map((name) => `${quoteName(name)} = ?`)}`
    : `DELETE FROM ${quoteName(table)}`;
  if (before.length > 0) {
    database.run(`${action} WHERE ${matching(change.key)}`, ...Object.values(set), ...Object.values(change.key));
  }
  return before.map((row) => ({ table, row }));
}
