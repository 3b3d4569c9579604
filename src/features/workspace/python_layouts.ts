import { join } from "node:path";
import { attempt } from "../../base/errors.ts";
import { list, mtimeOf, readText, stat } from "../../base/files.ts";
import { asList, asText, asTime, type Foreign, parseObject } from "../../base/json.ts";
import type { Snapshot } from "./snapshot.ts";

/** The layouts that the Python aht saved. They are only ever read. */
export function pythonLayoutFiles(dataFolder: string): string[] {
  const folder = join(dataFolder, "workspaces");
  return list(folder).filter(({ name }) => name.endsWith(".json")).map(({ name }) => join(folder, name)).sort();
}

/** Undefined for a file that holds no layout. */
export function readPythonLayout(path: string): Omit<Snapshot, "id"> | undefined {
  const saved = parseObject(attempt(() => readText(path)));
  const rows = asList(saved?.tabs).filter((row) => asText(row?.cwd));
  if (rows.length === 0) return undefined;
  const text = (value: unknown) => asText(value) || undefined;
  const time = (value: unknown) => typeof value === "number" ? Math.round(value * 1000) : asTime(value);
  const grouped = (rows: Foreign[], key: string) => [...Map.groupBy(rows, (row) => `${row[key]}`)];
  const windows = grouped(rows, "window").map(([window, rows]) => ({
    id: window,
    tabs: grouped(rows, "tab").map(([tab, rows]) => ({
      id: `${window}.${tab}`,
      title: text(rows[0].title),
      color: text(rows[0].color),
      panes: rows.map((row, i) => ({
        id: `${window}.${tab}.${i}`,
        folder: row.cwd,
        profile: text(row.profile),
        agent: text(row.agent),
        session: text(row.session),
        args: (typeof row.args === "string" ? row.args.split(" ") : asList(row.args)).map(asText).filter(Boolean),
      })),
    })),
  }));
  const at = time(saved.at) ?? mtimeOf(stat(path)!);
  return { terminal: "iterm2", run: "imported", at, seen: time(saved.seen) ?? at, pinned: null, windows };
}
