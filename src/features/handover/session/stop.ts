import type { LiveSession } from "../../../agents/contract/agent.ts";
import { eventsOf } from "../../../agents/shared/conversation.ts";
import { shellWord } from "../../../base/text.ts";
import type { FetchedHistory } from "../history/bring.ts";
import { ask } from "../remote/connection.ts";
import { multiplexerOf } from "../remote/machine.ts";
import type { OpenSession } from "./running.ts";
import type { RemoteCopy } from "../remote_copy.ts";

/**
 * The state of a session there. An agent that does not record it counts as idle when its latest conversation ends with
 * an answer and its screen stands still: one that works has a spinner or a clock going.
 */
export async function stateOf(
  copy: RemoteCopy,
  session: OpenSession,
  histories: readonly FetchedHistory[],
): Promise<LiveSession["state"]> {
  if (session.state !== "unknown") return session.state;
  const fetched = histories.find(({ staging }) => staging.agent.name === session.agent);
  const latest = fetched?.sessions.filter(({ parent, empty }) => !parent && !empty).sort((a, b) =>
    b.updated - a.updated
  )[0];
  let answered = true;
  for (const { kind, sidechain } of latest ? eventsOf(fetched!.reader, latest) : []) {
    if (!sidechain && /^(prompt|answer|call|output|limit)$/.test(kind)) {
      answered = kind === "answer" || kind === "limit";
    }
  }
  if (!answered) return "working";
  const mux = multiplexerOf(copy.machine);
  const window = copy.entry.away?.window;
  if (!mux || !window) return "idle";
  const screen = `"$(${mux} capture-pane -p -t ${shellWord(`=${window}:`)} 2>/dev/null)"`;
  const script = `as_user; before=${screen}; sleep 2; [ "$before" = ${screen} ] && printf still`;
  return await ask(copy.connection, "watch the session", script) === "still" ? "idle" : "working";
}

/** Asks sessions to end, as closing their terminal would, and waits for them. */
export async function stopSessions(
  { connection, progress }: RemoteCopy,
  sessions: readonly OpenSession[],
): Promise<void> {
  const pids = sessions.flatMap(({ pids }) => pids!).filter((pid) => pid > 1).join(" ");
  progress("Ending the idle session");
  await ask(
    connection,
    "end the session",
    `alive() {
  for pid in ${pids}; do kill -0 $pid 2>/dev/null && ! grep -qs ') Z ' /proc/$pid/stat && return; done
}
for how in TERM HUP; do
  kill -$how ${pids} 2>/dev/null
  n=0; while alive && [ $((n += 1)) -le 100 ]; do sleep 0.1; done
  alive || break
done`,
  );
}
