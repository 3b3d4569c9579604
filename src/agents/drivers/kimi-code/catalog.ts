import { readText, stat } from "../../../base/files.ts";
import { asList, type Foreign, isObject, parseObject } from "../../../base/json.ts";
import type { Step, Unit } from "../../../plan/steps.ts";
import type { Store } from "../../contract/agent.ts";
import { inHome, leafOf } from "./layout.ts";

const SCHEMA = 2;

export type Entries = Record<string, Foreign>;

/** The list of projects, which says where the sessions of a bucket run. One malformed entry stops Kimi Code. */
export class Catalog {
  readonly entries: Entries;
  private readonly path: string;
  private readonly table: string;
  private readonly deleted: string;
  private readonly document: Foreign;

  /** Throws for a catalog that is damaged or of a later format. */
  constructor(private readonly store: Store) {
    // Kimi Code takes over the older catalog only while there is no newer one, so none may be made beside it.
    const older = !stat(inHome(store, "projects.json")) && stat(inHome(store, "workspaces.json"));
    [this.table, this.deleted] = older ? ["workspaces", "deleted_workspace_ids"] : ["projects", "deleted_project_ids"];
    this.path = inHome(store, `${this.table}.json`);
    const text = readText(this.path);
    this.document = parseObject(text);
    if (text !== undefined && (!isObject(this.document?.[this.table]) || this.document.schema_version > SCHEMA)) {
      throw new Error(`${this.path} is not in a format that aht knows`);
    }
    this.entries = this.document?.[this.table] ?? {};
  }

  /** A unit of `steps` that first sets these entries, and removes those given as undefined. */
  with(entries: Entries, steps: Step[]): Unit {
    const { path, table, document } = this, deleted = asList(document?.[this.deleted]);
    const changes = Object.entries(entries).map(([key, value]) => ({ at: [table, key], value, was: this.entries[key] }))
      .filter(({ value, was }) => JSON.stringify(value) !== JSON.stringify(was));
    if (deleted.some((key) => entries[key])) {
      changes.push({ at: [this.deleted], value: deleted.filter((key) => !entries[key]), was: deleted });
    }
    if (changes.length === 0) return { steps };
    const text = JSON.stringify({ schema_version: SCHEMA, projects: entries, deleted_project_ids: [] });
    return {
      steps: [document ? { do: "edit", path, changes } : { do: "create", path, content: { text } }, ...steps],
      locks: [{ kind: "folder", path: inHome(this.store, ".projects-write-lock.lock") }],
    };
  }
}

export function newEntry(root: string): Foreign {
  const now = new Date().toISOString();
  return { root, name: leafOf(root), kind: "implicit", created_at: now, last_opened_at: now };
}
