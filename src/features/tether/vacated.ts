import { isClonedAgain } from "../../projects/clones.ts";
import type { Context } from "../../projects/context.ts";
import { readMarker } from "../../projects/markers.ts";
import { presenceOf } from "../../projects/presence.ts";
import { loadSoundState } from "../../projects/transaction.ts";
import { detect } from "./detect.ts";
import { configuredPolicies, reconcile, repeatOf } from "./reconcile.ts";

/**
 * Follows, by the user's policy, a project that has left the path of an unrelated new folder. An agent that starts in
 * that folder would otherwise continue the project's conversation, and so take it away.
 */
export async function followFromVacated(
  context: Context,
  folder: string,
  { canAsk, lockWaitMs }: { canAsk: boolean; lockWaitMs: number },
): Promise<void> {
  const state = await loadSoundState(context);
  const { projects } = state.registry;
  const tenants = state.registry.at(folder);
  const hasLeft = (id: string) =>
    presenceOf(id, projects.get(id)!) === "absent" && !isClonedAgain(context, projects.get(id)!);
  if (tenants.length === 0 || readMarker(folder) !== undefined || !tenants.every(hasLeft)) return;
  const search = { projects: tenants, widen: true };
  const found = detect(context, state, search);
  const left = found.moves.filter(({ uuid, sameDirectory }) => sameDirectory && tenants.includes(uuid));
  if (left.length === 0) return;
  await reconcile(context, {
    apply: true,
    policies: { ...configuredPolicies(context), copies: "ignore" },
    only: left.map(({ to }) => to),
    search: repeatOf(search, found),
    cannotAsk: !canAsk,
    lockWaitMs,
  });
}
