import type { RecordsReader } from "../../records.ts";

export const records: RecordsReader = (store) => ({ places: [store.root] });
