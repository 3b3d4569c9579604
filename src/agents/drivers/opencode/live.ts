import { attempt } from "../../../base/errors.ts";
import { asText, parseObject } from "../../../base/json.ts";
import { Database } from "../../../base/sqlite.ts";
import type { Process } from "../../../platform/platform.ts";
import type { LiveSession, Store } from "../../contract/agent.ts";
import { flagValue, type LiveDetail, processesOf, unidentified, withoutLaunchers } from "../../shared/running.ts";
import type { OpenCodeHistory, OpenCodeSession } from "./history.ts";

const NO_SESSION = /^(db|export|import|session|stats|models|auth|providers|mcp|agent|debug|upgrade|completion)$/;

/** OpenCode keeps no record of what is open, so this goes by its processes and by what they have written. */
export function live(store: Store, { sessions }: OpenCodeHistory, programs: readonly string[]): LiveDetail[] {
  const all = processesOf(store, ...programs), { spelling } = store.platform;
  const processes = withoutLaunchers(all).filter(({ args }) => !NO_SESSION.test(args[1]));
  const usedBy = ({ startedAt = Infinity }: Process) =>
    sessions.filter(({ updated }) => updated >= startedAt).sort((a, b) => b.updated - a.updated);
  const entry = (session: OpenCodeSession, { pid }: Process): LiveSession => ({
    session: session.id,
    folder: session.folder,
    pid,
    ...stateOf(session),
  });
  const open = processes.flatMap((process): LiveDetail[] => {
    const id = flagValue(process.args, "-s", "--session"), named = sessions.find((session) => session.id === id);
    const usedIn = (folder = "") => usedBy(process).filter((session) => spelling.same(session.folder, folder));
    // The user can switch to other sessions of the folder, and subagents have their own.
    if (named) return [named, ...usedIn(named.folder)].map((session) => entry(session, process));
    const latest = usedIn(process.cwd).find(({ parent }) => !parent);
    // A server works in any folder that a client names.
    const serves = process.args.some((arg) => /^(serve|web|acp)$/.test(arg));
    const served = serves ? usedBy(process).map((session) => entry(session, process)) : [];
    return [
      ...unidentified([process]).map((here) => ({ ...here, likely: latest?.id, ...latest && stateOf(latest) })),
      ...served.filter(({ state }) => state !== "idle"),
    ];
  });
  return [...new Map(open.map((one) => [one.session ?? one.pid, one])).values()];
}

/** In the database, a tool that waits for approval looks like one that runs. Only a question can be told. */
function stateOf({ id, database: path }: OpenCodeSession): Pick<LiveSession, "state" | "waitingFor"> {
  return attempt((): ReturnType<typeof stateOf> => {
    using database = new Database(path!);
    const newest = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created DESC, id DESC LIMIT 1";
    const [last] = database.all(newest, id), message = parseObject(asText(last?.data));
    if (!last || (message.time.completed && (message.finish !== "tool-calls" || message.error))) {
      return { state: "idle" };
    }
    const tools = database.rows("part", { message_id: last.id }).map(({ data }) => parseObject(asText(data)));
    if (tools.some((part) => part?.tool === "question" && part.state.status === "running")) {
      return { state: "waiting", waitingFor: "an answer" };
    }
    // A turn whose tool the user refused ends there.
    const refused = message.time.completed && tools.some((part) => part?.state?.status === "error");
    return { state: refused ? "idle" : "working" };
  }) ?? { state: "unknown" };
}
