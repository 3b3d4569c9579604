import { join } from "node:path";
import type { RecordsReader } from "../../contract/records.ts";
import { databasePath, TABS } from "./layout.ts";

export const records: RecordsReader = (store) => ({
  places: [databasePath(store), ...["sessions", "memory", TABS].map((name) => join(store.root, name))],
});
