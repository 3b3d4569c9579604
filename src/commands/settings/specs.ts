import { flag, many, pairs, text } from "../contract/fields.ts";
import { spec, TERMINAL_AND_WINDOW } from "../contract/spec.ts";

const NO_RELOAD = flag("Accepted for scripts; the watcher takes up changes by itself", { onlyShows: true });

export const config = spec({
  name: "config",
  summary: "Show or change the settings",
  flags: {
    set: pairs("KEY=VALUE", "Set values: lists as a,b and maps as JSON"),
    unset: many(text("KEY", "Go back to the default for these")),
    reset: flag("Go back to all defaults; the old file is kept beside the new one"),
    noReload: NO_RELOAD,
  },
  changes: "at once",
  frontends: ["terminal", "window", "tray"],
});

export const roots = spec({
  name: "roots",
  summary: "Show or change the folders that are searched for projects",
  flags: {
    add: many(text("FOLDER", "Search these too")),
    remove: many(text("FOLDER", "Stop searching these")),
    noReload: NO_RELOAD,
  },
  changes: "at once",
});

export const backends = spec({
  name: "backends",
  summary: "Show the agents that aht knows, or say where their stores are",
  flags: {
    setRoot: pairs("NAME=PATH", "Use this store for an agent; name the agent twice for two stores"),
    clearRoot: many(text("NAME", "Go back to the agent's usual store")),
  },
  changes: "at once",
  frontends: TERMINAL_AND_WINDOW,
});
