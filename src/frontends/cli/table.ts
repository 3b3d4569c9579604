import type { CommandGroup } from "./command.ts";
import { relay } from "../../commands/relay/table.ts";
import { setup } from "../../commands/setup/table.ts";

/** Every command, in the order that help shows them. */
export const COMMAND_GROUPS: readonly CommandGroup[] = [
  setup,
  relay,
];
