// The commands that do not run through the runner yet, as specs.
import type { Field } from "../../commands/contract/fields.ts";
import type { Spec } from "../../commands/contract/spec.ts";
import type { Command } from "./command.ts";
import { COMMAND_GROUPS } from "./table.ts";

const field = (label: string | undefined, more: Partial<Field>): Field => ({
  kind: label ? "text" : "flag",
  label: label?.replace(/[[\]…]/g, ""),
  many: label?.includes("…"),
  help: "",
  ...more,
});

function specOf({ operands = [], flags = {}, choices, ...rest }: Command): Spec {
  return {
    ...rest,
    operands: Object.fromEntries(operands.map((label, i) => [
      `operand${i}`,
      field(label, { required: !label.startsWith("["), choices: i === 0 ? choices : undefined }),
    ])),
    flags: Object.fromEntries(
      Object.entries(flags).map(([name, { value, optionalValue, ...more }]) => [
        name,
        field(value ?? optionalValue, { ...more, ...optionalValue && { kind: "flag or text" } }),
      ]),
    ),
  };
}

export const LEGACY_GROUPS = COMMAND_GROUPS.map(({ title, commands }) => ({ title, specs: commands.map(specOf) }));
