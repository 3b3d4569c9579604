import type { Process } from "../../../platform/platform.ts";
import type { Driver, Intent, LiveSession } from "../../contract/agent.ts";
import { lastRecord, processesOf, withGuessedStates } from "../../shared/running.ts";
import type { ShelvedState } from "../../shared/shelves.ts";
import { readEntries } from "./entries.ts";
import { type Dialect, history, type PiSession } from "./history.ts";
import { dashedName } from "./places.ts";

export function driverFor(dialect: Dialect): Driver<PiSession, ShelvedState> {
  return {
    history: (store) => history(dialect, store),
    keys: dialect.keys,
    live: (store, { sessions }) =>
      withGuessedStates(processesOf(store, dialect.program).filter(holdsSessions), sessions, stateOf),
    read: (file, cursor) => readEntries(file, cursor, { sidechain: file.name.includes("/") }),
    command: (intent) => command(dialect, intent),
    freshId: () => crypto.randomUUID(),
    relink: async (...args) => (await import("./relink.ts")).relink(dialect, ...args),
    remove: async (_store, ...args) => (await import("./relink.ts")).remove(...args),
    pack: async (store, _history, chosen) => (await import("./pack.ts")).pack(store, chosen),
    unpack: async (store, _history, arrivals) => (await import("./pack.ts")).unpack(dialect, store, arrivals),
  };
}

export const driver: Driver<PiSession, ShelvedState> = driverFor({
  program: "pi",
  keys: (_store, folder) => [dashedName(folder)],
  resumeFlag: "--session",
});

/** omp starts itself again for its helpers, and some of them outlive the session. */
function holdsSessions({ args }: Process): boolean {
  return !args.some((arg) => arg.startsWith("__omp_worker"));
}

function stateOf({ path }: PiSession): LiveSession["state"] {
  const { role, stopReason } = lastRecord(path, ({ type }) => type === "message")?.message ?? {};
  if (role === "user" || role === "toolResult" || stopReason === "toolUse") return "working";
  return role === "assistant" || role === "bashExecution" ? "idle" : "unknown";
}

function command({ program, resumeFlag }: Dialect, intent: Intent): string[] {
  return [
    program,
    ...intent.session ? [resumeFlag, intent.session] : [],
    ...intent.do === "headless" ? ["-p"] : [],
    // Even after `--`, a word that starts with @ names a file to attach.
    ...intent.prompt ? ["--", intent.prompt.replace(/^@/, " @")] : [],
  ];
}
