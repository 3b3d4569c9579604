// The form of `opencode export` and `opencode import`, which is also that of the files in the older layouts.
import { attempt, Failure } from "../../../base/errors.ts";
import { asList, asMoment, asText, type Foreign, parseObject } from "../../../base/json.ts";
import type { Row } from "../../../base/sqlite.ts";
import type { Session } from "../../contract/agent.ts";
import { type PackedSession, packSession } from "../../contract/bundle.ts";
import { packRows, type TableRow, unpackRows } from "../../shared/rows.ts";

interface Exported {
  info: Foreign;
  messages: { info: Foreign; parts: Foreign[] }[];
}

/** Where each column of `session` is in an export. */
const FIELDS = Object.entries({
  id: "id",
  project_id: "projectID",
  parent_id: "parentID",
  slug: "slug",
  directory: "directory",
  path: "path",
  title: "title",
  version: "version",
  summary_additions: "summary.additions",
  summary_deletions: "summary.deletions",
  summary_files: "summary.files",
  summary_diffs: "summary.diffs",
  metadata: "metadata",
  cost: "cost",
  tokens_input: "tokens.input",
  tokens_output: "tokens.output",
  tokens_reasoning: "tokens.reasoning",
  tokens_cache_read: "tokens.cache.read",
  tokens_cache_write: "tokens.cache.write",
  revert: "revert",
  permission: "permission",
  agent: "agent",
  model: "model",
  time_created: "time.created",
  time_updated: "time.updated",
  time_archived: "time.archived",
}).map(([column, field]) => ({ column, at: field.split(".") }));
const JSON_COLUMNS = ["summary_diffs", "metadata", "revert", "permission", "model"];

/**
 * Whether a part lists files for `/undo` to put back. It deletes those that it cannot find in the folder's snapshots,
 * so such a part never goes anywhere without them.
 */
export function isPatch({ data }: Row): boolean {
  return asText(data).includes("patch") && parseObject(asText(data))?.type === "patch";
}

/** A session's row without what ties it to its old place: a workspace, a share, and what the user allowed there. */
export function unbound(session: Row): Row {
  const limits = asList(attempt(() => JSON.parse(asText(session.permission)))).filter((rule) =>
    rule?.action !== "allow"
  );
  return { ...session, workspace_id: null, share_url: null, permission: limits.length ? JSON.stringify(limits) : null };
}

export function exportOf(session: Row, messages: Row[], parts: Row[]): Exported {
  const info: Foreign = {}, byMessage = Map.groupBy(parts.filter((part) => !isPatch(part)), (part) => part.message_id);
  for (const { column, at } of FIELDS.filter(({ column }) => (session[column] ?? null) !== null)) {
    const holder = at.slice(0, -1).reduce((outer, name) => outer[name] ??= {}, info), value = session[column];
    holder[at.at(-1)!] = JSON_COLUMNS.includes(column) ? attempt(() => JSON.parse(asText(value))) : value;
  }
  const sound = (row: Row, more = {}) => {
    const data = parseObject(asText(row.data));
    return data ? [{ ...data, id: row.id, sessionID: session.id, ...more }] : [];
  };
  return {
    info,
    messages: messages.flatMap((row) => sound(row)).map((info) => ({
      info,
      parts: byMessage.get(info.id)?.flatMap((part) => sound(part, { messageID: info.id })) ?? [],
    })),
  };
}

/** What `opencode import` takes, as an object. It files the session under the folder that it is run in. */
export function toImport(packed: PackedSession): Exported {
  const rows = unpackRows(packed), [session] = rows("session");
  if (!session) throw new Failure(`The packed session ${packed.id} has no row of its own.`);
  return exportOf(unbound(session), rows("message"), rows("part"));
}

/** The rows that OpenCode would make of an export. */
export function rowsOf({ info, messages }: Exported): TableRow[] {
  const cells = FIELDS.flatMap(({ column, at }) => {
    const value = at.reduce((outer, name) => outer?.[name], info) ?? null;
    return value === null ? [] : [[column, typeof value === "object" ? JSON.stringify(value) : value]];
  });
  const session: Row = { slug: info.id, title: "", version: "", ...Object.fromEntries(cells) };
  const rowOf = ({ id, sessionID: _, messageID: __, ...data }: Foreign, time: number, more = {}): Row => ({
    id,
    ...more,
    session_id: info.id,
    time_created: time,
    time_updated: time,
    data: JSON.stringify(data),
  });
  return [
    { table: "session", row: session },
    ...messages.map(({ info: message, parts }) => {
      const time = asMoment(message.time?.created);
      const below = parts.map((part) => ({ table: "part", row: rowOf(part, time, { message_id: message.id }) }));
      return { table: "message", row: rowOf(message, time), below };
    }),
  ];
}

export function packedOf(session: Session, rows: TableRow[], detail?: PackedSession["detail"]): PackedSession {
  // With no conversation to compare, any two versions of a session are the same.
  const role = rows.some(({ table }) => table.endsWith("message")) ? "record" : "data";
  return packSession(session, [packRows(rows, role, session.updated)], detail);
}

/** The output of `opencode export` as a packed session. Throws Failure for any other text. */
export function fromExport(text: string): PackedSession {
  const exported = parseObject(text), { id, directory, time, parentID } = exported?.info ?? {};
  const rows = asText(id) && asText(directory) && attempt(() => rowsOf(exported));
  if (!rows) throw new Failure("This is not a session as `opencode export` writes it.");
  const updated = asMoment(time?.updated), stamp = `${directory},${updated},${text.length}`;
  const began = asMoment(time?.created), parent = asText(parentID) || undefined;
  return packedOf({ id, folder: directory, began, updated, bytes: text.length, stamp, parent }, rows);
}
