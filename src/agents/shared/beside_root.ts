import { dirname, join } from "node:path";
import { list } from "../../base/files.ts";
import type { Store } from "../contract/agent.ts";

/** What lies in the same folder as a store's root and has a fitting name. */
export function besideRoot({ root }: Store, names: RegExp): string[] {
  return list(dirname(root)).filter(({ name }) => names.test(name)).map(({ name }) => join(dirname(root), name));
}
