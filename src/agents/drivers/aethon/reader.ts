import type { Reader } from "../../contract/agent.ts";
import { readEntries } from "../pi/entries.ts";
import { type AethonSession, type AethonState, history } from "./history.ts";

export const reader: Reader<AethonSession, AethonState> = {
  history,
  pack: async (...args) => (await import("./pack.ts")).pack(...args),
  read: readEntries,
};
