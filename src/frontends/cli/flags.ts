// The flags that the command line adds to a command's own.
import { type Field, type Fields, flag, flagName, text } from "../../commands/contract/fields.ts";
import type { Spec } from "../../commands/contract/spec.ts";

export const COMMON_FLAGS: Fields = {
  json: flag("Print the result as JSON"),
  help: flag("Show this help", { short: "h" }),
};

/** What every change takes. */
export const PLAN_FLAGS: Fields = {
  apply: flag("Do it. Without this, only show what would be done"),
  dryRun: flag("Only show what would be done"),
  planId: text("ID", "Do it only if the plan is still the one with this plan_id"),
};

/** The flags that a command's page lists, apart from the common ones. */
export function listedFlags({ flags, changes }: Spec): Fields {
  if (!changes) return { ...flags };
  const { apply, dryRun, planId } = PLAN_FLAGS;
  return { ...changes !== "at once" && { apply }, ...flags, ...changes !== "on apply" && { dryRun }, planId };
}

export function acceptedFlags({ flags, changes }: Spec): Fields {
  return { ...flags, ...changes && PLAN_FLAGS, ...COMMON_FLAGS };
}

/** A value as the usage shows it: `PATH…`, or `on|off`. */
export function valueSyntax({ label, choices, many }: Field): string {
  return `${choices?.join("|") ?? label}${many ? "…" : ""}`;
}

export function flagSyntax(key: string, field: Field): string {
  const name = `${field.short ? `-${field.short}, ` : ""}${flagName(key)}`;
  if (field.kind === "flag") return name;
  return field.kind === "flag or text" ? `${name}[=${field.label}]` : `${name} ${valueSyntax(field)}`;
}

export function usageOf({ name, operands = {} }: Spec): string {
  const words = Object.values(operands).map((field) => field.required ? valueSyntax(field) : `[${valueSyntax(field)}]`);
  return ["aht", name, ...words, "[flags]"].join(" ");
}
