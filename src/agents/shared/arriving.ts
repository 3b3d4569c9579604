import { asText } from "../../base/json.ts";
import type { ArrivingSession } from "../contract/agent.ts";
import { inside, type PackedFile, type PackedFolder, type PackedSession } from "../contract/bundle.ts";

/** The file that makes an arriving session exist. Throws if it has none of these, or an id that is no plain file name. */
export function transcriptIn({ item, id }: ArrivingSession, ...names: string[]): PackedFile {
  const transcript = item.files.find(({ name }) => names.includes(name));
  if (!transcript) throw new Error("it has no transcript in this agent's form");
  if (/^[. ]*$|[/\\:\0]/.test(id)) throw new Error(`${JSON.stringify(id)} cannot be a session's id`);
  return transcript;
}

/** Where an item without a folder goes back to: the key that it was filed under. Throws if it has none. */
export function placeByKey(root: string, { item }: { item: PackedSession | PackedFolder }): string {
  const key = asText(item.detail?.key);
  if (!key) throw new Error("its folder is not known");
  return inside(root, key);
}
