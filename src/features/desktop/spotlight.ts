// Spotlight finds files by name, so each session is a small file that is named after it and holds a link to it.
import { basename, join } from "node:path";
import { attempt } from "../../base/errors.ts";
import { discard, list, readText, writeAtomic } from "../../base/files.ts";
import { plist } from "../../platform/macos/plist.ts";
import type { Context } from "../../projects/context.ts";
import { linkTo } from "./links.ts";

export interface Titled {
  id: string;
  /** Masked. */
  title: string | null;
  folder: string;
}

const MOST_IN_SPOTLIGHT = 1000;
const ENDING = ".inetloc";
const LONGEST_TITLE_BYTES = 160;
const LONGEST_PROJECT_BYTES = 50;

/** Spotlight shows nothing from hidden folders or the Library. */
export const spotlightFolder = ({ home }: Context): string => join(home, "Applications", "aht sessions");

/** The names of the files that Spotlight has from aht. */
export function spotlightEntries(context: Context): Set<string> {
  return new Set(list(spotlightFolder(context)).map(({ name }) => name).filter((name) => name.endsWith(ENDING)));
}

function namePart(text: string, bytes: number): string {
  const plain = text.normalize().replace(/[\p{C}\s/:\\]+/gu, " ").replace(/^[. ]+/, "");
  return plain.slice(0, new TextEncoder().encodeInto(plain, new Uint8Array(bytes)).read).trim();
}

/** Makes these the sessions that Spotlight finds, and gives their number. Only macOS has it. */
export function writeSpotlight(context: Context, sessions: readonly Titled[]): number {
  if (context.platform.name !== "macos") return 0;
  const place = spotlightFolder(context);
  const wanted = new Map<string, { name: string; text: string }>();
  const keyOf = (name: string) => name.normalize().toLowerCase();
  for (const { id, title, folder } of sessions.filter(({ title }) => title).slice(0, MOST_IN_SPOTLIGHT)) {
    const stem = `${namePart(title!, LONGEST_TITLE_BYTES)} – ${namePart(basename(folder), LONGEST_PROJECT_BYTES)}`;
    let name = stem + ENDING;
    for (let n = 2; wanted.has(keyOf(name)); n++) name = `${stem} ${n}${ENDING}`;
    wanted.set(keyOf(name), { name, text: plist({ URL: linkTo("session", { session: id }) }) });
  }
  for (const { name } of list(place)) {
    if (!name.endsWith(ENDING) || wanted.get(keyOf(name))?.name === name) continue;
    if (readText(join(place, name))?.includes(linkTo("session"))) discard(join(place, name));
  }
  if (wanted.size === 0) attempt(() => Deno.removeSync(place));
  for (const { name, text } of wanted.values()) {
    if (readText(join(place, name)) !== text) writeAtomic(join(place, name), text, { durable: false });
  }
  return wanted.size;
}
