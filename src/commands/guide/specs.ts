import { flag, many, text } from "../contract/fields.ts";
import { spec, TERMINAL_AND_WINDOW } from "../contract/spec.ts";

export const guide = spec({
  name: "guide",
  summary: "Read the guide",
  details: "TOPIC is a page, a heading or a command. Without one, the pages are listed.",
  operands: { topic: many(text("TOPIC", "A page, a heading or a command")) },
  flags: { path: flag("Write the pages out as Markdown, and print where they are") },
  frontends: TERMINAL_AND_WINDOW,
});
