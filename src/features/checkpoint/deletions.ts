// A deletion leaves no time of its own, so a session's tool calls are asked whether it can have been theirs.
import type { Event } from "../../agents/contract/events.ts";
import { leafOf } from "../trees/names.ts";

/** Any file, or only those whose paths are the lines of a text. */
export type Reach = "any" | { named: string };

const DELETES_NOTHING =
  /^(cat|cd|cp|echo|grep|head|ls|mkdir|nl|printf|pwd|rg|sed|sleep|tail|touch|wc|git (diff|log|show|status))(\s|$)/;
/** Not recursive, and without patterns. */
const DELETES_WHAT_IT_NAMES = /^rm( -f)?( [\w./][\w./-]*)+$/;

/** What an event can have deleted. Undefined for one that is no tool's. */
export function reachOf(event: Event): Reach | undefined {
  if (event.kind === "edit") return { named: event.path };
  if (event.kind !== "call") return undefined;
  if (event.shell) return reachOfCommand(event.text);
  return /delete|move|patch|exec/i.test(event.tool) ? "any" : { named: "" };
}

function reachOfCommand(line: string): Reach {
  if (/[`(]/.test(line)) return "any";
  const commands = line.split(/[;&|\n]+/).map((command) => command.trim());
  const deleting = commands.filter((command) => command !== "" && !DELETES_NOTHING.test(command));
  return deleting.every((command) => DELETES_WHAT_IT_NAMES.test(command))
    ? { named: deleting.join(" ").replaceAll(" ", "\n") }
    : "any";
}

export function isInReach(name: string, reaches: readonly Reach[]): boolean {
  return reaches.includes("any") || isNamed(name, reaches);
}

export function isNamed(name: string, reaches: readonly Reach[]): boolean {
  const leaf = leafOf(name);
  return reaches.some((reach) => reach !== "any" && reach.named.split(/[\n/\\]/).includes(leaf));
}
