import type { CommandGroup } from "./command.ts";
import { archive } from "../../commands/archive/table.ts";
import { badges } from "../../commands/badges/table.ts";
import { desktop } from "../../commands/desktop/table.ts";
import { handover } from "../../commands/handover/table.ts";
import { insight } from "../../commands/insight/table.ts";
import { ledger } from "../../commands/ledger/table.ts";
import { live } from "../../commands/live/table.ts";
import { orphans } from "../../commands/orphans/table.ts";
import { overview } from "../../commands/overview/table.ts";
import { relay } from "../../commands/relay/table.ts";
import { setup } from "../../commands/setup/table.ts";
import { team } from "../../commands/team/table.ts";
import { tether } from "../../commands/tether/table.ts";
import { update } from "../../commands/update/table.ts";
import { windowGroup } from "../../commands/window/table.ts";
import { workspace } from "../../commands/workspace/table.ts";

/** Every command, in the order that help shows them. */
export const COMMAND_GROUPS: readonly CommandGroup[] = [
  setup,
  windowGroup,
  tether,
  orphans,
  archive,
  ledger,
  insight,
  live,
  workspace,
  relay,
  handover,
  team,
  desktop,
  badges,
  overview,
  update,
];
