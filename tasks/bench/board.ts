import { join } from "node:path";
import { discard, makeFolder } from "../../src/base/files.ts";
import type { Bench } from "../support/bench.ts";

const OPEN = 8;

/** A process that is listed as Claude Code. */
function idleAgent(cwd: string): Deno.ChildProcess {
  return new Deno.Command("bash", { args: ["-c", "exec -a claude sleep 3600"], cwd }).spawn();
}

/** The board with open sessions, against an empty Deno script. */
export default async function (bench: Bench): Promise<void> {
  const home = await bench.corpus(500), records = join(home.dir, ".claude", "sessions");
  const { sessions } = JSON.parse(home.aht("sessions", "--agent", "claude", "--limit", `${OPEN}`, "--json"));
  await using agents = new AsyncDisposableStack();
  const open = (sessions as { session: string; project: string }[]).map(({ session, project }, i) => ({
    pid: agents.use(idleAgent(home.dir)).pid,
    sessionId: session,
    cwd: project,
    status: ["busy", "waiting", "idle"][i % 3],
    waitingFor: "permission prompt",
  }));
  makeFolder(records);
  for (const record of open) Deno.writeTextFileSync(join(records, `${record.pid}.json`), JSON.stringify(record));
  try {
    const shown = JSON.parse(home.aht("board", "--local", "--json")).sessions.length;
    if (shown !== OPEN) throw new Error(`The board has ${shown} sessions, not ${OPEN}.`);
    const board = { run: () => home.aht("board", "--local") };
    await bench.compare(`board, ${OPEN} open sessions, 500 MB`, board, bench.emptyScript(home), { target: 5 });
  } finally {
    for (const { pid } of open) discard(join(records, `${pid}.json`));
  }
}
