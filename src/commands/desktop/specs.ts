import { choice } from "../contract/fields.ts";
import { spec } from "../contract/spec.ts";

export const autostart = spec({
  name: "autostart",
  summary: "Show or change whether the tray starts at login",
  details: "The watcher starts at login by itself after aht install.",
  operands: { state: choice("STATE", ["on", "off"], "Whether it is to start") },
  changes: "at once",
  frontends: ["terminal", "tray"],
});

export const spotlight = spec({
  name: "spotlight",
  summary: "Bring the session titles in Spotlight up to date (macOS)",
  details: "The tray does this by itself. With the setting spotlight off, it takes them all out.",
  frontends: ["terminal", "tray"],
});
