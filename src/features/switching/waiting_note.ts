// For an agent that cannot be started with a prompt, a switch leaves it where the agent's start hook finds it.
import { join } from "node:path";
import { discard, readText, writeAtomic } from "../../base/files.ts";
import { asText, parseObject } from "../../base/json.ts";
import type { Whereabouts } from "../../projects/whereabouts.ts";

const WAITS_MS = 3600_000;

const fileOf = ({ dataFolder }: Whereabouts): string => join(dataFolder, "run", "switch-notes.json");

interface Note {
  agent: string;
  folder: string;
  text: string;
  until: number;
}

function waiting(whereabouts: Whereabouts): Note[] {
  return parseObject(readText(fileOf(whereabouts)))?.notes?.filter(({ until }: Note) => until > Date.now()) ?? [];
}

function save(whereabouts: Whereabouts, notes: Note[]): void {
  if (notes.length === 0) discard(fileOf(whereabouts));
  else writeAtomic(fileOf(whereabouts), JSON.stringify({ version: 1, notes }), { durable: false });
}

export function leaveNote(whereabouts: Whereabouts, note: Omit<Note, "until">): void {
  takeNote(whereabouts, note.agent, note.folder);
  save(whereabouts, [...waiting(whereabouts), { ...note, until: Date.now() + WAITS_MS }]);
}

/** The note for an agent that starts in a folder. It is given once. */
export function takeNote(whereabouts: Whereabouts, agent: string, folder: string): string | undefined {
  const notes = waiting(whereabouts);
  const found = notes.find((note) => note.agent === agent && note.folder === folder);
  if (found) save(whereabouts, notes.filter((note) => note !== found));
  return found && asText(found.text);
}
