import type { CommandGroup } from "../../frontends/cli/command.ts";

export const badges: CommandGroup = {
  title: "Folder badges",
  commands: [
    {
      name: "icons",
      summary: "List, redraw or clear the badges that show a folder's agents in the file manager",
      details: "The watcher keeps them up to date. A folder with an icon of your own is left alone.",
      flags: {
        refresh: { help: "Draw every badge again" },
        clear: { help: "Restore every folder, and draw no badge until the next --refresh" },
        auto: { help: "Draw only what has changed, as the watcher does" },
        roots: { value: "FOLDER…", help: "Search these folders for git repositories and for copied badges" },
      },
      load: async () => (await import("./icons.ts")).icons,
    },
    {
      name: "folder-action",
      summary: "Do what an item of aht in a folder's context menu does",
      operands: ["ACTION", "FOLDER…"],
      choices: ["project", "changes", "undo", "track"],
      details: "track tracks the folders. The others open the window at that place for the first, and change nothing.",
      load: async () => (await import("./folder_action.ts")).folderAction,
    },
  ],
};
