import type { CommandGroup } from "../../frontends/cli/command.ts";

export const windowGroup: CommandGroup = {
  title: "The window",
  commands: [
    {
      name: "window",
      summary: "Open all of aht in a window",
      details: "It is served to this computer only, and stops by itself a minute after its last window has closed.",
      flags: {
        "no-open": { help: "Print the address, which lets one browser in, instead of opening it" },
        corner: { help: "Open only the compact view of the sessions" },
      },
      load: async () => (await import("./window.ts")).openWindow,
    },
    {
      name: "guide",
      summary: "Read the guide",
      operands: ["[TOPIC…]"],
      details: "TOPIC is a page, a heading or a command. Without one, the pages are listed.",
      flags: { path: { help: "Write the pages out as Markdown, and print where they are" } },
      load: async () => (await import("./guide.ts")).guide,
    },
  ],
};
