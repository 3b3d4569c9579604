import { join } from "node:path";
import { HOOK_TIMEOUT_SECONDS } from "../agents/contract/hooks.ts";
import { attempt } from "../base/errors.ts";
import { discard, list, readText, writeAtomic } from "../base/files.ts";
import { asCount, asText, parseObject } from "../base/json.ts";
import type { Context } from "./context.ts";

/** This long after its hook has returned, every agent shows an open session in its own way. */
const SIGNS_MS = 5000;

const folderOf = ({ dataFolder }: Context): string => join(dataFolder, "run", "starting");

/** Tells every aht process that an agent is opening a session. Call it in its hook, and dispose of it at the end. */
export function noteStarting(context: Context, session: string): Disposable {
  const processAt = (pid: number) => attempt(() => context.platform.processes.get(pid));
  let agent = processAt(Deno.ppid);
  if (agent && /^((ba|da|z)?sh|cmd|pwsh|powershell)$/.test(agent.name)) agent = processAt(agent.parent);
  const path = join(folderOf(context), `${crypto.randomUUID()}.json`);
  const holdFor = (ms: number) =>
    writeAtomic(path, JSON.stringify({ version: 1, session, pid: agent?.pid, until: context.now() + ms }), {
      durable: false,
    });
  holdFor(HOOK_TIMEOUT_SECONDS * 1000);
  return { [Symbol.dispose]: () => holdFor(SIGNS_MS) };
}

/** The sessions that are being opened, by whichever agent. */
export function startingSessions(context: Context): string[] {
  return list(folderOf(context)).filter(({ name }) => name.endsWith(".json")).flatMap(({ name }) => {
    const path = join(folderOf(context), name);
    const record = parseObject(readText(path));
    const current = asCount(record?.until) > context.now() &&
      (!record.pid || context.platform.processes.get(record.pid));
    if (!current) attempt(() => discard(path));
    return current ? [asText(record.session)] : [];
  });
}
