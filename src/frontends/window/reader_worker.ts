// Keeps the session that is being read open, so that the next passage costs no more than the first.
import type { Environment } from "../../base/typed_path.ts";
import { withLedger } from "../../features/ledger/ledger.ts";
import { findSession } from "../../features/ledger/sessions.ts";
import { transcriptOf } from "../../features/ledger/transcript.ts";
import { createContext } from "../../projects/context.ts";
import type { Reading } from "./protocol.ts";
import { Spool } from "./spool.ts";
import { answerCalls } from "../calls/workers.ts";

let open: { key: string; spool: Spool } | undefined;

answerCalls(async ({ agent, session, from, find, fresh, env, cwd }: Reading & { env: Environment; cwd: string }) => {
  const key = `${agent}:${session}`;
  if (fresh || open?.key !== key) {
    const found = await withLedger(createContext(env, cwd), (ledger) => findSession(ledger, session, { agent }));
    const spool = new Spool(await transcriptOf(found, { full: true }));
    open?.spool[Symbol.dispose]();
    open = { key, spool };
  }
  return open.spool.passage(from, find);
});
