// The commands that start another front end, or that are about the command line itself.
import type { CommandGroup } from "../../../commands/contract/command.ts";

export const frontendCommands: CommandGroup = {
  title: "The window, the tray and the watcher",
  commands: [],
};
