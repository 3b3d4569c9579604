import type { Settings } from "../../base/settings.ts";
import type { Launcher } from "./launcher.ts";
import type { Machine, Store } from "./store.ts";
import type { Bundle, PackedFile, PackedSession } from "./bundle.ts";

/** An agent's store on another machine. Nothing at these paths can be read from here. */
export interface RemoteStore extends Machine {
  root: string;
}

/** A session that is about to be opened on the other machine. */
export interface Arrival {
  launcher: Launcher;
  store: RemoteStore;
  /** Where the session runs there. */
  folder: string;
  /** Absent for a new session. */
  session?: PackedSession;
  prompt: string;
  /** The name that shows where the session is, if it has one. */
  name?: string;
  /** The folder is to be trusted there as it is here. */
  trusted: boolean;
  settings: Settings;
}

/** How to open a session in a terminal so that it gets a prompt and keeps its history. */
interface Opening {
  command: string[];
  env?: Record<string, string>;
  /** The command does not carry the prompt. It is typed once the screen matches this extended regular expression. */
  typeWhen?: string;
  /** Nothing is typed while the screen matches this one: the keys would answer a question. */
  typeUnless?: string;
}

/**
 * What it takes to run an agent's history on another machine. Scripts are POSIX shell. They run in the folder above the
 * store's root, with `$root` as the root's name, and choose files and folders by calling `take NAME...`.
 */
export interface AgentRemote {
  /** Chooses a project's history. It may take too much: aht drops what belongs to other folders. */
  locate(store: RemoteStore, folder: string): string;
  /** Chooses the files of the remote store that `unpack` reads. */
  neededForUnpack?: string;
  /** The files of a staging store that belong to the project alone. Only these are sent. */
  ownFiles: RegExp;
  /** Those of `ownFiles` that the agent removes once it has seen them. */
  signalFiles?: RegExp;
  /** The folder to take for a file that was sent, if `locate` would not find its session. */
  folderOf?(name: string): string;
  /** The file there that lists the agent's projects, with those of the staging store added. */
  catalog?(store: RemoteStore, staging: Store): SharedFile | undefined;
  /** A script that has the agent index sessions which have arrived for these folders. */
  announce?(folders: string[]): string;
  /** Prepares a session for `unpack` into a staging store. */
  outbound?(session: PackedSession): PackedSession;
  /** Whether a packed file would overwrite a local file that may belong to another session. */
  isTaken?(name: string, store: Store): boolean;
  /** For an agent whose sessions are rows, which go in and out through its own command. */
  rows?: RemoteRows;
  open(arrival: Arrival): Opening;
  /** Whether it trusts a folder on this machine. Absent for an agent that does not ask. */
  trusts?(store: Store, folder: string): boolean;
  /** The file there that records trust, if no argument can grant it, and its text with the folder trusted. */
  trustFile?(store: RemoteStore, folder: string): SharedFile;
  /** For an agent that records what its processes do: chooses the files that its `live` reads. */
  liveFiles?: string;
  /** The command that installs a given release, for an agent whose release there must match the one here. */
  install?(version: string): string[];
}

/** A file there that the agent writes too. `lock` is a folder whose existence is the lock. */
export interface SharedFile {
  path: string;
  lock?: string;
  /** Gives its new text from its present one, which is empty if there is no file. */
  edit(text: string): string;
}

/** Sessions as files in a folder of aht's own there. */
interface RemoteRows {
  /** The file that stands for a session that will run in `folder`. `locate` writes such files too. */
  file(session: PackedSession, folder: string): { name: string; text: string };
  /** A script that takes such a file into the store. It must only ever add. */
  load(path: string, folder: string): string;
  read(files: PackedFile[]): Bundle;
}
