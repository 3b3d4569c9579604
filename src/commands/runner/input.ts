import { BadUsage } from "../../base/errors.ts";
import { type Field, flagName } from "../contract/fields.ts";
import type { Frontend } from "../contract/frontend.ts";
import { fieldsOf, type Spec } from "../contract/spec.ts";

export type Values = Readonly<Record<string, unknown>>;

/** Whether a caller has said anything with this value. */
export function isGiven(value: unknown): boolean {
  return value !== undefined && value !== null && value !== false && !(Array.isArray(value) && value.length === 0);
}

/** What a message calls a field. */
export function nameOf(spec: Spec, key: string): string {
  return spec.operands?.[key]?.label ?? flagName(key);
}

/** Checks what a caller gave, typed or as the words of a command line, and gives every field. Throws BadInput. */
export async function readInput(spec: Spec, given: Values, frontend: Frontend): Promise<Values> {
  const fields = fieldsOf(spec);
  const unknown = Object.keys(given).find((key) => !Object.hasOwn(fields, key));
  if (unknown !== undefined) throw new BadUsage(`aht ${spec.name} takes no ${unknown}.`);

  const input: Record<string, unknown> = {};
  for (const [key, field] of Object.entries(fields)) {
    input[key] = readField(field, nameOf(spec, key), given[key] ?? field.fallback);
  }
  for (const [key, field] of Object.entries(fields)) {
    if (isGiven(input[key]) && (field.kind === "path" || field.kind === "folder")) {
      input[key] = await resolvePaths(field, input[key] as string | string[], frontend);
    }
  }
  return input;
}

/** Throws BadUsage for fields that contradict each other, or that lack the one that they go with. */
export function checkCombination(spec: Spec, given: Values): void {
  const has = (key: string) => isGiven(given[key]);
  for (const keys of spec.exclusive ?? []) {
    const [one, other] = keys.filter(has).map((key) => nameOf(spec, key));
    if (other) throw new BadUsage(`Give ${one} or ${other}, not both.`);
  }
  for (const [key, partners] of Object.entries(spec.goesWith ?? {})) {
    if (!has(key) || partners.some(has)) continue;
    const names = partners.map((partner) => nameOf(spec, partner));
    throw new BadUsage(`${nameOf(spec, key)} goes with ${names.join(" or ")}.`);
  }
}

function readField(field: Field, name: string, given: unknown): unknown {
  if (!isGiven(given)) {
    if (field.required) throw new BadUsage(`${name} is missing.`);
    if (field.many) return [];
    return field.kind === "flag" || field.kind === "flag or text" ? false : undefined;
  }
  if (!field.many) return readValue(field, name, given);
  if (!Array.isArray(given)) throw new BadUsage(`${name} must be a list.`);
  return given.map((item) => readValue(field, name, item));
}

function readValue({ kind, choices }: Field, name: string, given: unknown): unknown {
  if (given === true && (kind === "flag" || kind === "flag or text")) return true;
  if (kind === "flag") throw new BadUsage(`${name} takes no value.`);
  if (kind === "whole") return readWhole(name, given);
  if (kind === "pair") return readPair(name, given);
  if (typeof given !== "string") throw new BadUsage(`${name} must be text.`);
  if (choices && !choices.includes(given)) {
    throw new BadUsage(`${name} must be one of ${choices.join(", ")}, not ${given}.`);
  }
  return given;
}

function readWhole(name: string, given: unknown): number {
  if (typeof given !== "object" && /^\d+$/.test(`${given}`)) return Number(given);
  throw new BadUsage(`${name} must be a whole number, not ${given}.`);
}

function readPair(name: string, given: unknown): [string, string] {
  const parts = typeof given === "string" ? /^([^=]+)=(.*)$/s.exec(given)?.slice(1) : given;
  if (Array.isArray(parts) && parts.length === 2 && parts.every((part) => typeof part === "string")) {
    return [parts[0].trim(), parts[1]];
  }
  throw new BadUsage(`${name} takes NAME=VALUE, not ${given}.`);
}

async function resolvePaths({ kind }: Field, typed: string | string[], frontend: Frontend): Promise<string | string[]> {
  const { expandPath, realPath, typedFolder } = await import("../../base/typed_path.ts");
  const context = await frontend.loadContext();
  const resolve = (text: string) =>
    kind === "folder" ? typedFolder(text, context) : realPath(expandPath(text, context));
  return Array.isArray(typed) ? typed.map(resolve) : resolve(typed);
}
