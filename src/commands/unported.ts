// Stand-ins for the specs of commands that do not run through the runner yet, so that a next step can name them.
import { type Fields, flag, text } from "./contract/fields.ts";
import { spec } from "./contract/spec.ts";

const named = <Flags extends Fields = Record<never, never>>(name: string, flags = {} as Flags) => ({
  ...spec({ name, summary: "" }),
  flags,
});

export const install = named("install");
export const mirror = named("mirror", { operand0: text("", ""), run: flag("") });
export const resume = named("resume");
export const setup = named("setup");
