import { Refused } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import { spotlightEntries, spotlightFolder, writeSpotlight } from "../../features/desktop/spotlight.ts";
import { withLedger } from "../../features/ledger/ledger.ts";
import { sessionsOf } from "../../features/ledger/sessions.ts";
import { paragraph, pathText, t } from "../contract/blocks.ts";
import { task } from "../contract/work.ts";
import { spotlight } from "./specs.ts";

export const updateSpotlight = task(spotlight, async ({ context, progress }) => {
  if (context.platform.name !== "macos") throw new Refused("Only macOS has Spotlight. Here, use aht search.");
  const enabled = context.settings.spotlight;
  const folder = spotlightFolder(context);
  const all = enabled ? await withLedger(context, (ledger) => sessionsOf(ledger), { progress }) : [];
  const before = spotlightEntries(context);
  const sessions = writeSpotlight(context, all.filter(({ parent }) => !parent));
  return {
    data: { enabled, sessions, folder },
    effects: { changes: [...before.symmetricDifference(spotlightEntries(context))] },
    view: () =>
      enabled
        ? paragraph(t`Spotlight can find ${count(sessions, "session")}, in ${pathText(folder)}.`)
        : "The setting spotlight is off, so Spotlight has no sessions.",
  };
});
