// Limit stops for lists that cannot wait for the ledger: from the ends of transcripts, and remembered by stamp.
import { join } from "node:path";
import type { Session } from "../../agents/contract/agent.ts";
import { attempt } from "../../base/errors.ts";
import { readText, writeAtomic } from "../../base/files.ts";
import { parseObject } from "../../base/json.ts";
import { DAY, HOUR } from "../../base/time.ts";
import type { Context } from "../../projects/context.ts";
import type { Holding } from "../../projects/owners.ts";
import type { Survey } from "../../projects/stores.ts";
import { LIMIT_HOURS, type LimitStop, limitStop } from "./limit_stop.ts";

const FORMAT = 1, TAIL = 256 << 10;
/** No agent's limit lasts longer. */
const LONGEST_LIMIT = 7 * DAY;

type Known = Record<string, [stamp: string, stop: LimitStop | null]>;

/** For each project whose latest session waits for a usage limit to end, that stop. */
export async function limitMarks(
  context: Context,
  holdings: ReadonlyMap<string | undefined, readonly Holding[]>,
): Promise<Map<string, LimitStop>> {
  const file = join(context.dataFolder, "cache", "limits.json"), saved = parseObject(attempt(() => readText(file)));
  const known: Known = saved?.version === FORMAT && saved.projects || {}, now = context.now();
  const marks = new Map<string, LimitStop>();
  let changed = false;
  for (const [project, held] of holdings) {
    let latest: { survey: Survey; item: Session } | undefined;
    for (const { survey, item } of held) {
      if ("id" in item && !item.parent && item.updated > (latest?.item.updated ?? now - LONGEST_LIMIT)) {
        latest = { survey, item };
      }
    }
    if (project === undefined || !latest) continue;
    if (known[project]?.[0] !== latest.item.stamp) {
      known[project] = [latest.item.stamp, await stopOf(latest.survey, latest.item).catch(() => null)];
      changed = true;
    }
    const [, stop] = known[project];
    if (stop && now < (stop.until ? stop.until * 1000 : stop.at * 1000 + LIMIT_HOURS * HOUR)) marks.set(project, stop);
  }
  if (changed) {
    attempt(() => writeAtomic(file, JSON.stringify({ version: FORMAT, projects: known }), { durable: false }));
  }
  return marks;
}

async function stopOf({ agent, reader, store, history }: Survey, session: Session): Promise<LimitStop | null> {
  const { sessions: [{ files }] } = await reader.pack(store, history, { sessions: [session], folders: [] });
  const last = files.filter(({ role }) => role !== "data")
    .flatMap((file) => {
      const offset = file.role === "log" ? Math.max(0, file.size - TAIL) : 0;
      return [...reader.read(file, { offset })].findLast(({ kind, sidechain }) =>
        !sidechain && (kind === "limit" || kind === "answer")
      ) ?? [];
    }).sort((a, b) => (a.time ?? 0) - (b.time ?? 0)).at(-1);
  if (last?.kind !== "limit") return null;
  const { mask } = await import("../../base/mask.ts");
  return limitStop(agent.name, session.id, mask(last.text), last.time ?? session.updated, last.resetsAt);
}
