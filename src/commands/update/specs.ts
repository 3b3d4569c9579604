import { flag, text } from "../contract/fields.ts";
import { spec } from "../contract/spec.ts";

export const update = spec({
  name: "update",
  summary: "Replace aht by its latest release, and restart the watcher",
  details: "aht never looks for updates by itself. What a package manager has installed is left to that manager.",
  flags: {
    check: flag("Only say whether there is a newer release"),
    from: text("ADDRESS", "The folder of a release or its mirror, in place of the built-in address"),
  },
  changes: "at once",
  exclusive: [["check", "apply"]],
});
