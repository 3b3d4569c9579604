import type { CommandGroup } from "./command.ts";

/** Every command, in the order that help shows them. */
export const COMMAND_GROUPS: readonly CommandGroup[] = [];
