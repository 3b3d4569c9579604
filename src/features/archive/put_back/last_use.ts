import type { Session } from "../../../agents/contract/agent.ts";
import { DAY } from "../../../base/time.ts";
import type { Delivery } from "../../../projects/arrivals.ts";
import type { Survey } from "../../../projects/stores.ts";
import { retentionOf } from "../retention.ts";

/**
 * An agent that deletes by age would take a restored session again at once, so the sessions count as just used, a
 * second apart in their old order. Where a later session was used in the last days, they stay behind it, so that the
 * agent's "continue" still opens that one.
 */
export async function spareFromCleanUp(survey: Survey, deliveries: Delivery[], now: number): Promise<void> {
  const rules = await retentionOf(survey).catch(() => ({ days: 0, most: undefined }));
  if (rules?.days === undefined && rules?.most === undefined) return;
  const leeway = (rules.days ?? 0) * DAY / 10;
  const present = Map.groupBy(survey.history.sessions, ({ folder }) => folder);
  const ids = new Set(survey.history.sessions.map(({ id }) => id));
  const updated = ({ item }: Delivery) => (item as Session).updated;
  for (const [folder, group] of Map.groupBy(deliveries.filter(({ item }) => "id" in item), ({ to }) => to)) {
    group.sort((a, b) => updated(b) - updated(a));
    const newest = group.find(({ item }) => !ids.has((item as Session).id)) ?? group[0];
    const latest = (present.get(folder) ?? []).reduce((time, { updated }) => Math.max(time, updated), 0);
    const start = latest > updated(newest) && latest > now - leeway ? Math.min(now, latest) : now;
    group.forEach((delivery, rank) => delivery.touched = start - (rank + 1) * 1000);
  }
}
