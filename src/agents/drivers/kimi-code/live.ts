import { join } from "node:path";
import { attempt } from "../../../base/errors.ts";
import { list, mtimeOf, readText, stat } from "../../../base/files.ts";
import { asList, asMoment, asText, parseObject } from "../../../base/json.ts";
import { lastLines } from "../../../base/lines.ts";
import type { Process } from "../../../platform/platform.ts";
import type { Store } from "../../contract/agent.ts";
import { type LiveDetail, predates, processesOf, unidentified, writerOf } from "../../shared/running.ts";
import type { KimiCodeHistory } from "./history.ts";
import { MAIN_WIRE } from "./layout.ts";

const MARKS = /^\{"type":"(turn\.(prompt|ended)|interaction\.)/;

export function live(store: Store, { sessions }: KimiCodeHistory): LiveDetail[] {
  const open = sessions.flatMap(({ id, folder, path }) =>
    holders(store, join(path, "presence")).map((holder): LiveDetail => {
      const log = join(path, MAIN_WIRE), found = stateOf(log);
      return {
        session: id,
        folder,
        pid: holder.pid,
        log,
        ...predates(found.since, holder) ? { state: "idle" } : found,
      };
    })
  );
  // An interactive start has no session until its first prompt, and will then file it under the path that it began at.
  // The process renames itself at its start, and one that keeps the name of the command is Kimi CLI 1.x.
  const paired = new Set(open.map(({ pid }) => pid));
  return [...open, ...unidentified(processesOf(store, "kimi-code")).filter(({ pid }) => !paired.has(pid!))];
}

function holders(store: Store, presence: string): Process[] {
  return (attempt(() => list(presence)) ?? []).flatMap(({ name }) => {
    const path = join(presence, name), info = stat(path), pid = parseObject(attempt(() => readText(path)))?.pid;
    return (info && writerOf(store, { pid, startedAt: mtimeOf(info) })) ?? [];
  });
}

function stateOf(log: string): Pick<LiveDetail, "state" | "waitingFor" | "since"> {
  const resolved = new Set<unknown>();
  for (const line of attempt(() => lastLines(log, 1 << 20)) ?? []) {
    const { type, id, kind, request, time } = MARKS.test(line.raw) && line.record() || {};
    const since = asMoment(time) || undefined;
    if (type === "turn.ended") return { state: "idle", since };
    if (type === "turn.prompt") return { state: "working", since };
    if (type === "interaction.resolved") resolved.add(id);
    if (type === "interaction.request" && kind !== "user_tool" && !resolved.has(id)) {
      return {
        state: "waiting",
        since,
        waitingFor: asText(request?.action ?? asList(request?.questions)[0]?.question) || kind,
      };
    }
  }
  return { state: "unknown" };
}
