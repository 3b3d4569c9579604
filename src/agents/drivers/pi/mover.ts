import type { Mover } from "../../contract/agent.ts";
import type { FileState } from "../../shared/state_files.ts";
import { dialect } from "./dialect.ts";
import type { Dialect, PiSession } from "./history.ts";
import { relink, remove } from "./relink.ts";
import { unpack } from "./unpack.ts";

export function moverFor(dialect: Dialect): Mover<PiSession, FileState> {
  return {
    relink: (...args) => relink(dialect, ...args),
    unpack: (store, _history, arrivals) => unpack(dialect, store, arrivals),
    remove: (_store, ...args) => remove(...args),
    freshId: () => crypto.randomUUID(),
  };
}

export const mover: Mover<PiSession, FileState> = moverFor(dialect);
