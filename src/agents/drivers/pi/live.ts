import type { Process } from "../../../platform/platform.ts";
import type { LiveSession, Store } from "../../contract/agent.ts";
import { lastRecord, processesOf, withGuessedStates } from "../../shared/running.ts";
import type { PiHistory, PiSession } from "./history.ts";

export function live(store: Store, { sessions }: PiHistory, programs: readonly string[]): LiveSession[] {
  return withGuessedStates(processesOf(store, ...programs).filter(holdsSessions), sessions, stateOf);
}

/** omp starts itself again for its helpers, and some of them outlive the session. */
function holdsSessions({ args }: Process): boolean {
  return !args.some((arg) => arg.startsWith("__omp_worker"));
}

function stateOf({ path }: PiSession): LiveSession["state"] {
  const { role, stopReason } = lastRecord(path, ({ type }) => type === "message")?.message ?? {};
  if (role === "user" || role === "toolResult" || stopReason === "toolUse") return "working";
  return role === "assistant" || role === "bashExecution" ? "idle" : "unknown";
}
