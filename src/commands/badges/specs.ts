import { flag, folder, many } from "../contract/fields.ts";
import { spec } from "../contract/spec.ts";

export const icons = spec({
  name: "icons",
  summary: "List, redraw or clear the badges that show a folder's agents in the file manager",
  details: "The watcher keeps them up to date. A folder with an icon of your own is left alone.",
  flags: {
    refresh: flag("Draw every badge again"),
    clear: flag("Restore every folder, and draw no badge until the next --refresh"),
    auto: flag("Draw only what has changed, as the watcher does"),
    roots: many(folder("FOLDER", "Search these folders for git repositories and for copied badges")),
  },
  changes: "at once",
  frontends: ["terminal", "tray"],
});
