import type { CommandGroup } from "./command.ts";
import { archive } from "../../commands/archive/table.ts";
import { orphans } from "../../commands/orphans/table.ts";
import { relay } from "../../commands/relay/table.ts";
import { setup } from "../../commands/setup/table.ts";
import { tether } from "../../commands/tether/table.ts";

/** Every command, in the order that help shows them. */
export const COMMAND_GROUPS: readonly CommandGroup[] = [
  setup,
  tether,
  orphans,
  archive,
  relay,
];
