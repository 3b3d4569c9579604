// A fork, and a subagent that is given its session's turns, can begin with a copy of those records under new times.
import { asCount, asText, asTime, type Foreign } from "../../../base/json.ts";
import type { State } from "../../shared/read_records.ts";

/** A copy is written in one go. Releases whose turns have no ids show its end only by a longer pause. */
const LONGEST_PAUSE_MS = 1000;

/** Whether a record is such a copy. Sets `began`, `origin` and `sidechain` in the state, and must see every record. */
export function followReplay({ type, payload, timestamp }: Foreign, state: State): boolean {
  if (type === "session_meta") noteHeader(payload, timestamp, state);
  if (!state.replayedAt) return false;
  const time = asTime(timestamp) ?? 0;
  const turnBegan = timeInId(payload?.turn_id);
  if (turnBegan) state.hasTurnIds = true;
  const isOwn = state.hasTurnIds
    ? turnBegan >= asCount(state.began)
    : time - asCount(state.replayedAt) > LONGEST_PAUSE_MS;
  state.replayedAt = isOwn ? undefined : time;
  return !isOwn;
}

/** The file's own header comes first. Those of its ancestors follow, the oldest last. */
function noteHeader(header: Foreign, timestamp: unknown, state: State): void {
  if (state.session === undefined) {
    state.session = asText(header.id);
    state.began = asTime(header.timestamp ?? timestamp);
    state.sidechain = Boolean(header.source?.subagent);
    // Its first count of tokens may repeat the last of the file that it continues.
    state.awaitsModel = header.history_base ? true : undefined;
  } else if (header.id === state.session) return;
  else state.replayedAt = asTime(timestamp);
  // A copy's id keeps this much of the original's.
  if (!state.origin || !state.sidechain) state.origin = asText(header.id).slice(0, 15);
}

/** The time in a version 7 UUID, or 0. */
function timeInId(id: unknown): number {
  const [, high, low] = /^([0-9a-f]{8})-([0-9a-f]{4})-7/.exec(asText(id)) ?? [];
  return high ? parseInt(high + low, 16) : 0;
}
