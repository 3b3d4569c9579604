import type { Platform } from "../../platform/platform.ts";
import type { Activity } from "./activity.ts";
import type { Hooks } from "./hooks.ts";
import type { Launcher } from "./launcher.ts";
import type { Look } from "./look.ts";
import type { Mcp } from "./mcp.ts";
import type { Mismatch } from "./mismatches.ts";
import type { Mover } from "./mover.ts";
import type { Naming } from "./naming.ts";
import type { Preferences } from "./preferences.ts";
import type { Lister, Reader } from "./reader.ts";
import type { Records } from "./records.ts";
import type { AgentRemote } from "./remote.ts";
import type { Retention } from "./retention.ts";
import type { Rules, RulesPlace } from "./rules.ts";
import type { Machine, Session, Store } from "./store.ts";
import type { Writer } from "./writer.ts";

export type * from "./activity.ts";
export type * from "./launcher.ts";
export type * from "./mover.ts";
export type * from "./reader.ts";
export type * from "./store.ts";

/**
 * All that aht knows about one agent. Every run loads this object, so it holds only small facts, and each ability
 * imports its code when it is called. Only `reader` is required.
 */
export interface Agent {
  /** As in settings, flags and JSON. */
  name: string;
  label: string;
  /** The name of an earlier generation of the product. Where a user picks an agent, that name means this one too. */
  succeeds?: string;
  look: Look;
  /** What its users call a session, if not that. */
  sessionWord?: "chat" | "thread" | "task";
  /** Its command, then other names that its processes have. */
  programs: string[];
  /** Variables that it sets for what it starts, and that another agent must not inherit. */
  sessionVariables?: string[];
  /** The release that the recipes were proven on with the real program, or null. */
  provenOn: string | null;
  /** Whether sessions are filed under a name made from the folder, or only record the folder inside. */
  keyedBy: "path" | "cwd";
  /** The name, maybe with `*`, of what it keeps history in, inside a project. Checkpoints and handovers leave that out. */
  projectFolder?: string;
  /** Where the store usually is, then any other places that the agent's own variables name. */
  roots(machine: Machine): string[];
  /** Further usual places, such as those of an editor's variants. Each is a store where it exists. */
  otherRoots?(machine: Machine): string[];
  /** The store that a root from the settings stands for, where one store goes by several paths. */
  storeAt?(root: string): string;
  /** Another program makes the agent's folder too, so only a store or a settings file shows that it is in use. */
  sharesFolder?: boolean;
  /** Not loaded on demand, because `aht status` and every hook need it. */
  hooks?: Hooks;

  reader(): Promise<Reader>;
  /** The reader's `history` alone, which spares a query the loading of a large reader. */
  lister?(): Promise<Lister>;
  /** Without it aht never writes to the agent's stores, so its sessions stay behind in a move or a copy. */
  mover?(): Promise<Mover>;
  /**
   * Limits what `mover` is used for. `moves on request`: only to relink, and only once the user has named the agent in
   * the setting `take_along`. `restores`: only to restore, and to take a restore back.
   */
  writes?: "moves on request" | "restores";
  /**
   * The name of a running app that has the store in memory and would write it back, if there is one. Nothing in the
   * store is changed until it has quit. It makes no session count as open on the board.
   */
  heldBy?(store: Store): Promise<string | undefined>;
  /** Like `heldBy`, for a desktop app that has only some of the store in memory: the items that are marked `inApp`. */
  listedBy?(store: Store): Promise<string | undefined>;
  /** Folder state that a move changes only with `Store.takesAlong`, in the user's words. */
  movesOnRequest?: string;
  /** Needs `mover` and `launcher`. Without it, a switch to the agent passes on only a summary. */
  writer?(): Promise<Writer>;
  /** Without it, all sessions of a folder count as open while one of `programs` runs there. */
  activity?(): Promise<Activity>;
  launcher?(): Promise<Launcher>;
  /** For a handover. Needs `mover` and `launcher`. */
  remote?(): Promise<AgentRemote>;
  /** For `aht mcp --install`. */
  mcp?(): Promise<Mcp>;
  naming?(): Promise<Naming>;
  preferences?(): Promise<Preferences>;
  rules?(place: RulesPlace): Promise<Rules>;
  /** For an agent that deletes history by itself. Throws when its settings cannot be read. */
  retention?(store: Store): Promise<Retention>;
  /** Without it, a leaked secret cannot be removed from the agent's stores. */
  records?(store: Store): Promise<Records>;
  /** For `aht doctor`, so it may read more than `history` can afford. `sessions` are those of all its stores. */
  mismatches?(sessions: Session[], platform: Platform): Promise<Mismatch[]>;
  /** Writes a session of one prompt into a scratch store, for `aht doctor --self-test`. One agent with it is enough. */
  sample?(store: Store, folder: string, prompt: string): Promise<Sample>;
}

export interface Sample {
  id: string;
  /** Where its transcript is once the session belongs to a folder. */
  transcriptIn(folder: string): string;
}
