// For SQLite databases that belong to one session, and so travel whole.
import { join } from "node:path";
import { discard, mtimeOf, stampOf, stat } from "../../base/files.ts";
import { bytesOf } from "../../base/source.ts";
import { Database } from "../../base/sqlite.ts";
import { type PackedFile, packFile } from "../contract/bundle.ts";
import { withContent } from "./session_folders.ts";

type Change = (database: Database) => void;

/** A database as one consistent file. */
export function packDatabase(name: string, path: string): PackedFile[] {
  const logs = ["-wal", "-journal"].flatMap((suffix) => stat(path + suffix) ?? []).filter(({ size }) => size > 0);
  return packFile(name, path).map((file) => {
    if (logs.length === 0) return file;
    const bytes = throughScratch(undefined, (scratch) => {
      using database = new Database(path);
      database.run("VACUUM INTO ?", scratch);
    });
    const stamp = [file.stamp, ...logs.map(stampOf)].join();
    return { ...withContent(file, bytes), stamp, mtime: Math.max(file.mtime, ...logs.map(mtimeOf)) };
  });
}

export function changedDatabase(file: PackedFile, change: Change): PackedFile {
  return withContent(file, throughScratch(change, (scratch) => Deno.writeFileSync(scratch, bytesOf(file))));
}

function throughScratch(change: Change | undefined, fill: (path: string) => void): Uint8Array {
  const folder = Deno.makeTempDirSync({ prefix: "aht-" });
  const path = join(folder, "copy.db");
  try {
    fill(path);
    if (change) {
      using database = new Database(path, { write: true });
      change(database);
      database.run("VACUUM");
    }
    return Deno.readFileSync(path);
  } finally {
    discard(folder);
  }
}
