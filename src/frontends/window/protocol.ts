// What the app, the server and its workers say to each other.
import type { Environment } from "../../base/typed_path.ts";
import type { Entry } from "../../features/ledger/transcript.ts";
import type { ProjectRow } from "../../features/overview/projects.ts";

export interface Step {
  what: string;
  percent: number;
}

/** A call is answered by lines of JSON: any number of steps, then its result or an error. */
export type Message<T = unknown> = { step: Step } | { result: T } | { error: string };

export interface CommandCall {
  words: string[];
  env: Environment;
}

export interface Answer<T = unknown> {
  /** What `--json` prints. */
  data: T;
  /** What a terminal shows, with its colour codes. Empty with `--json`. */
  text: string;
  raw?: string;
  exit: number;
}

export interface About {
  version: string;
  home: string;
  /** The commands that the window may run, of those that this build has. */
  commands: string[];
  agents: { name: string; label: string; color: readonly number[] }[];
  settings: { name: string; meaning: string; expects: string }[];
  /** As last seen, for the first paint. */
  projects?: { projects: ProjectRow[] };
}

export interface Reading {
  agent: string;
  session: string;
  /** The index of the first entry wanted. */
  from: number;
  /** Instead go to the entry from there on that has most of these words. */
  find?: string;
  /** Read the session anew. */
  fresh?: boolean;
}

export interface Passage {
  from: number;
  entries: Entry[];
  more: boolean;
  /** The entry that `find` led to, and the words as they are spelled in it. */
  hit?: { index: number; words: string[] };
}

/** How many entries a passage has. */
export const PASSAGE = 40;
