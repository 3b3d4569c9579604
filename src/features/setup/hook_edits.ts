import { parse, stringify } from "smol-toml";
import { hookedEvents, type Hooks } from "../../agents/contract/hooks.ts";
import { Failure, messageOf } from "../../base/errors.ts";
import { asList, type Foreign, isObject, type Json } from "../../base/json.ts";
import { editJsonc, type JsonChange, parseJsonc } from "../../base/jsonc.ts";
import { endOfLine } from "./file_steps.ts";
import { commandOf, HOOK_TABLE, type HookFile, isAhtHook } from "./hook_files.ts";

type Entry = Record<string, Json>;

/** A list that TOML cannot add tables to is put out of force like this, and back when the hook goes. */
const SET_ASIDE = "# Set aside by aht install: ";

const withoutMark = (text: string): string => text.replace(/^\uFEFF/, "");
const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/**
 * A settings file's text with `entry` as its one aht hook for each event, or with none. All else stays as it is.
 * Throws Failure when the file is not what the agent would accept.
 */
export function withHook(file: Pick<HookFile, "facts" | "path">, text: string, entry?: Entry): string {
  return file.facts.layout === "tables" ? inToml(file, text, entry) : inJson(file, text, entry);
}

/** Whether a settings file says nothing at all. */
export function isBlank(text: string): boolean {
  return /^(\{("version":1)?\})?$/.test(text.replace(/\s/g, ""));
}

function inJson({ facts, path }: Pick<HookFile, "facts" | "path">, text: string, entry?: Entry): string {
  const document = parseJsonc(withoutMark(text), path);
  const { hooks = {} } = document;
  const events = hookedEvents(facts);
  if (!isObject(hooks) || events.some((event) => !Array.isArray(hooks[event] ?? []))) {
    if (!entry) return text;
    throw new Failure(`${path} has a "hooks" setting of a form that aht does not know.`);
  }
  const ours = new Set(Object.entries(hooks).flatMap(([event, list]) => placesIn(facts, event, asList(list))));
  const changes: JsonChange[] = [];
  const left = structuredClone(document);
  if (entry && facts.layout === "list" && document.version === undefined) changes.push({ at: ["version"], value: 1 });
  for (const event of entry ? events : []) {
    const kept = ours.values().find(({ at, matcher }) => at[1] === event && matcher === undefined);
    if (kept) {
      ours.delete(kept);
      if (!same(kept.hook, entry)) changes.push({ at: kept.at, value: entry });
      continue;
    }
    const value = facts.layout === "groups" ? { hooks: [entry!] } : entry;
    changes.push({ at: ["hooks", event, asList(hooks[event]).length], value });
    ((left.hooks ??= {})[event] ??= []).push(value);
  }
  // From the end, so that the places of those still to go stay true.
  for (const { at } of [...ours].reverse()) changes.push({ at: emptied(facts, left, at) });
  return changes.length > 0 ? editJsonc(text, changes) : text;
}

function placesIn(
  facts: Hooks,
  event: string,
  list: Foreign[],
): { at: JsonChange["at"]; hook: Json; matcher?: Json }[] {
  const places = facts.layout === "list"
    ? list.map((hook, i) => ({ at: ["hooks", event, i], hook }))
    : list.flatMap((group, i) =>
      asList(group?.hooks).map((hook, j) => ({ at: ["hooks", event, i, "hooks", j], hook, matcher: group.matcher }))
    );
  return places.filter(({ hook }) => isAhtHook(commandOf(hook)));
}

/** Takes a hook out of `document`, with all that held nothing else, and gives the outermost place that has gone. */
function emptied(facts: Hooks, document: Foreign, at: JsonChange["at"]): JsonChange["at"] {
  const holderOf = (at: JsonChange["at"]): Foreign => at.slice(0, -1).reduce((value, key) => value[key], document);
  while (at.length > 1 && Object.keys(holderOf(at)).length === 1) {
    // A group is its list of hooks, whatever matcher it has.
    const outer = at.slice(0, at.length === 5 ? 3 : -1);
    if (facts.trustStep && at.length === 5 && Number(outer[2]) < holderOf(outer).length - 1) break;
    at = outer;
  }
  const holder = holderOf(at);
  if (Array.isArray(holder)) holder.splice(Number(at.at(-1)), 1);
  else delete holder[at.at(-1)!];
  return at;
}

function inToml({ facts, path }: Pick<HookFile, "facts" | "path">, text: string, entry?: Entry): string {
  const oursIn = (text: string, what: string) => {
    try {
      return asList(parse(withoutMark(text)).hooks).filter((hook) => isAhtHook(commandOf(hook)));
    } catch (error) {
      throw new Failure(`${path} ${what}: ${messageOf(error).split("\n")[0]}`);
    }
  };
  const wanted = entry ? hookedEvents(facts).map((event) => ({ event, ...entry })) : [];
  const eol = endOfLine(text);
  if (same(oursIn(text, "is not valid TOML"), wanted)) return text;
  let result = text.replace(HOOK_TABLE, (table) => isAhtHook(table) ? "" : table);
  if (entry) {
    result = result.replace(/^hooks[ \t]*=[ \t]*\[\s*\]/m, (list) => SET_ASIDE + list.replace(/\r?\n/g, ""));
    const gap = result.endsWith("\n") ? "\n" : "\n\n";
    const table = `${result === "" ? "" : gap}${stringify({ hooks: wanted }).trim()}\n`;
    result += table.replaceAll("\n", eol);
  } else if (!result.includes("[[hooks]]")) result = result.replace(SET_ASIDE, "");
  const cannot = "has its hooks in a list that aht cannot change. Write them as [[hooks]] tables";
  if (!same(oursIn(result, cannot), wanted)) throw new Failure(`${path} ${cannot}.`);
  return result;
}
