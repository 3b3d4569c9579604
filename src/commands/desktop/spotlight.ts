import { Refused } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import { spotlightFolder, writeSpotlight } from "../../features/desktop/spotlight.ts";
import { sessionsOf } from "../../features/ledger/sessions.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import { fromLedger } from "../ledger/query.ts";

export const spotlight: Handler = async (invocation) => {
  const context = await invocation.context();
  if (context.platform.name !== "macos") throw new Refused("Only macOS has Spotlight. Here, use aht search.");
  const enabled = context.settings.spotlight, folder = spotlightFolder(context);
  const all = enabled ? await fromLedger(invocation, (ledger) => sessionsOf(ledger)) : [];
  const sessions = writeSpotlight(context, all.filter(({ parent }) => !parent));
  return {
    data: { enabled, sessions, folder },
    text: (view) => [
      enabled
        ? `Spotlight can find ${count(sessions, "session")}, in ${view.path(folder)}.`
        : "The setting spotlight is off, so Spotlight has no sessions.",
    ],
  };
};
