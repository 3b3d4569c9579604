/** Starts an agent from a command line. */
export interface Launcher {
  /** The command line, to run in the session's folder; undefined when the agent has none for this. */
  command(intent: Intent): string[] | undefined;
  /** Arguments that mark a process as a server, which holds sessions for others or none at all. */
  services?: string[];
  /** Flags without a value that a resumed session gets again. */
  switches?: string[];
  /** The same for flags with one value. Never one that takes a credential. */
  options?: string[];
  /** The same for flags that take all words up to the next flag. */
  lists?: string[];
  /** The variable that names the folder above its store, for a user with several accounts. */
  homeVariable?: string;
  /** Flags that let a headless run edit files in its folder, and approve nothing else. */
  editFlags?: string[];
  /** Flags for a headless run in the copy of a folder that the user has trusted. */
  trustFlags?: string[];
  /** A headless run approves every tool by itself, shell commands too. */
  approvesAll?: boolean;
}

export type Intent =
  | { do: "resume"; session: string; prompt?: string }
  | { do: "start"; prompt?: string; session?: undefined }
  | { do: "headless"; prompt: string; session?: string };
