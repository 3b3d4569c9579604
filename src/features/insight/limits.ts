import { AGENTS } from "../../agents/mod.ts";
import { attempt } from "../../base/errors.ts";
import type { Context } from "../../projects/context.ts";
import { openStore, rootsOf } from "../../projects/stores.ts";
import { keptEvents } from "../ledger/facts.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { sessionsOf } from "../ledger/sessions.ts";
import { type LimitStop, limitStop } from "./limit_stop.ts";
import { byRow } from "./projects.ts";
import { applyToFiles } from "./user_files.ts";

/** The sessions that got no answer after a limit, if that was since some time or still holds. The latest first. */
export function limitStops(ledger: Ledger, since: number): (LimitStop & { project: string; title: string | null })[] {
  const now = ledger.context.now();
  const sessions = byRow(sessionsOf(ledger).filter(({ parent }) => !parent));
  const stops = keptEvents(ledger, { kinds: ["limit"], last: true }).flatMap((event) => {
    const session = sessions.get(event.session);
    const at = event.time ?? session?.ended ?? 0;
    const counts = session && at > session.inheritedUntil && (at >= since || (event.detail.resetsAt ?? 0) > now);
    return counts ? [{ event, session, at }] : [];
  });
  const stopped = stops.map(({ session }) => session);
  const latest = keptEvents(ledger, { kinds: ["answer", "limit"], sessions: stopped, last: true, length: 0 });
  const endings = new Map(latest.map(({ session, kind }) => [session, kind]));
  return stops.filter(({ session }) => endings.get(session.row) === "limit")
    .reverse().map(({ event, session: { agent, id, folder, title }, at }) => ({
      ...limitStop(agent, id, event.text, at, event.detail.resetsAt),
      project: folder,
      title,
    }));
}

async function switches(context: Context) {
  const found = [];
  for (const agent of AGENTS) {
    const { autoContinue } = await agent.preferences?.() ?? {};
    if (!autoContinue) continue;
    const store = openStore(context, agent, rootsOf(context, agent)[0].root);
    found.push({ agent, read: () => autoContinue(store) });
  }
  return found;
}

/** For each agent that can go on by itself once a limit ends, whether it is set to. Null if that is not set. */
export async function autoContinueOf(context: Context): Promise<Record<string, boolean | null>> {
  return Object.fromEntries((await switches(context)).map(({ agent, read }) => {
    const value = attempt(read)?.value;
    return [agent.name, typeof value === "boolean" ? value : null];
  }));
}

/** Gives the agents whose setting is, or would be, changed. Throws BadInput if an agent's settings are broken. */
export async function setAutoContinue(context: Context, on: boolean, { apply }: { apply: boolean }): Promise<string[]> {
  const present = (await switches(context)).map(({ agent, read }) => ({ agent: agent.name, ...read() }));
  const differing = present.filter(({ value }) => value !== on);
  const steps = differing.flatMap(({ set }) => set(on).steps);
  if (apply && steps.length > 0) {
    await applyToFiles(context, () => ({
      kind: "limits",
      title: `Auto-continue ${on ? "on" : "off"}`,
      irreversible: `Run aht limits --auto-continue ${on ? "off" : "on"} instead.`,
      steps,
    }));
  }
  return differing.map(({ agent }) => agent);
}
