import type { ArrivingSession } from "../contract/agent.ts";
import type { PackedFile } from "../contract/bundle.ts";

/** The file that makes an arriving session exist. Throws if it has none of these, or an id that is no plain file name. */
export function transcriptIn({ item, id }: ArrivingSession, ...names: string[]): PackedFile {
  const transcript = item.files.find(({ name }) => names.includes(name));
  if (!transcript) throw new Error("it has no transcript in this agent's form");
  if (/^[. ]*$|[/\\:\0]/.test(id)) throw new Error(`${JSON.stringify(id)} cannot be a session's id`);
  return transcript;
}
