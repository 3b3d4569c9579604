// Stand-ins for the specs of commands that do not run through the runner yet, so that a next step can name them.
import { type Fields, flag, many, text } from "./contract/fields.ts";
import { spec } from "./contract/spec.ts";

const named = <Flags extends Fields = Record<never, never>>(name: string, flags = {} as Flags) => ({
  ...spec({ name, summary: "" }),
  flags,
});

export const adopt = named("adopt");
export const backup = named("backup", { verify: flag("") });
export const install = named("install");
export const mirror = named("mirror", { operand0: text("", ""), run: flag("") });
export const orphans = named("orphans", { match: flag("") });
export const reconcile = named("reconcile", { notify: flag(""), copies: text("", ""), only: many(text("", "")) });
export const restore = named("restore", { all: flag("") });
export const resume = named("resume");
export const retention = named("retention");
export const rollback = named("rollback", { operand0: text("", "") });
export const setup = named("setup");
