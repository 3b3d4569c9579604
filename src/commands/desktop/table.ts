import type { CommandGroup } from "../../frontends/cli/command.ts";

export const desktop: CommandGroup = {
  title: "The desktop",
  commands: [
    {
      name: "tray",
      summary: "Show aht in the tray or the menu bar, with the number of waiting sessions",
      flags: { detach: { help: "Run in the background" }, stop: { help: "End the tray that is running" } },
      load: async () => (await import("./tray.ts")).tray,
    },
    {
      name: "autostart",
      summary: "Show or change whether the tray starts at login",
      operands: ["[STATE]"],
      choices: ["on", "off"],
      details: "STATE is on or off. The watcher starts at login by itself after aht install.",
      load: async () => (await import("./autostart.ts")).autostart,
    },
    {
      name: "link",
      summary: "Open the window at the place that an aht:// link names",
      operands: ["[LINK]"],
      details: "A link that would start an agent asks first. aht guide links lists them.",
      flags: {
        detach: { help: "Run in the background" },
        print: { help: "Only show where it leads, and what it would ask" },
      },
      load: async () => (await import("./link.ts")).link,
    },
    {
      name: "spotlight",
      summary: "Bring the session titles in Spotlight up to date (macOS)",
      details: "The tray does this by itself. With the setting spotlight off, it takes them all out.",
      load: async () => (await import("./spotlight.ts")).spotlight,
    },
  ],
};
