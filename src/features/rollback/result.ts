import type { Json } from "../../base/json.ts";
import type { Operation } from "../../projects/operations.ts";
import type { Remarks, Transaction } from "../../projects/transaction.ts";
import type { AgentOutcome } from "../tether/outcome.ts";

/** A setting, a single file, or something that aht has on record about a folder, that goes back. */
export type RecordChange =
  | { becomes: "setting"; name: string; value?: Json }
  | { becomes: "earlier MCP entry" | "earlier file" | "absent file"; path: string }
  | { becomes: "shorter session"; name: string }
  | { becomes: "tracked" | "untracked" | "undecided copy" | "undecided move" | "declined move"; path: string };

/** What goes back, or in a dry run would. */
export interface Reverted {
  /** `folder` says that the folder goes back too. */
  moves: { uuid: string; from: string; to: string; folder: boolean; agents: AgentOutcome[] }[];
  copies: { uuid: string; path: string; agents: AgentOutcome[] }[];
  /** History that had been attached by hand. */
  unbound: { from: string; to: string; agents: AgentOutcome[] }[];
  /** What a restore or an import had added. */
  set_aside: { path: string; agents: AgentOutcome[] }[];
  /** The paths of a project's files. */
  files: string[];
  records: RecordChange[];
  /** A sentence for each part that does not go back. The notes have these too. */
  staying: string[];
  failed: boolean;
}

export interface RolledBack extends Reverted, Remarks {
  applied: boolean;
  operation: Operation;
}

/** A rollback under way. Each kind of change adds its part to `reverted`. */
export interface Rollback {
  transaction: Transaction;
  operation: Operation;
  reverted: Reverted;
}

export function noteStaying({ transaction, reverted }: Rollback, sentence: string): void {
  if (!reverted.staying.includes(sentence)) reverted.staying.push(sentence);
  transaction.note(sentence);
}
