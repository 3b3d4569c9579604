// Turns the home that an agent has left in the sandbox into a fixture, without the vendor's prompts and tool lists.
import { dirname, join } from "node:path";
import { discard, filesBelow, makeFolder } from "../../src/base/files.ts";
import { type Foreign, isObject } from "../../src/base/json.ts";
import { ROOT } from "./deno.ts";

/** The scenes say nothing this long. A longer text keeps its ends, and what stands around the words of the scenes. */
const LONGEST_TEXT = 280;
const KEPT = { start: 60, end: 25, around: 40 };
/** Tool lists and settings, which no reader looks into. A longer list or object under such a key is emptied. */
const VENDOR_KEYS =
  /^(tools|shape|sent|snapshot|state|rendered|systemPrompt|added\w+|names|replacement_history\w*|retained_context|resume_metadata|accountingSnapshot|agentMetrics|promptCacheBreakState|messages?Snapshot|requestCapture|toolTelemetry|contentBlocks|guardian\w+)$/;
const LONGEST_VENDOR_VALUE = 200;

export interface Selection {
  /** The files of the home that the agent's reader needs. */
  kept: RegExp;
  /** Lines that every session repeats. Of those with the same match, one is kept. */
  boilerplate?: RegExp;
}

/** `scratch` was the sandbox's /tmp. */
export function saveRecording(scratch: string, agent: string, release: string, { kept, boilerplate }: Selection): void {
  const { home, truth } = JSON.parse(Deno.readTextFileSync(join(scratch, "played.json")));
  const played = join(scratch, home.replace(/^\/tmp\//, ""));
  const target = join(ROOT, "tests", "agents", "recordings", agent, release);
  const words = [...truth.typed, ...truth.tasks, ...truth.answers];
  const seen = new Set<string>();
  const isWanted = (line: string) => {
    const kind = boilerplate?.exec(line)?.[0];
    return kind === undefined || (!seen.has(kind) && Boolean(seen.add(kind)));
  };
  discard(target);
  for (const name of filesBelow(played).filter((name) => kept.test(name))) {
    const lines = Deno.readTextFileSync(join(played, name)).replaceAll(home, "/home/dev").split("\n");
    const text = lines.filter(isWanted).join("\n");
    // Without its dot, so that no tool takes the folder for the agent's own.
    const path = join(target, name.slice(1));
    makeFolder(dirname(path));
    Deno.writeTextFileSync(path, scrubbedFile(name, text, words));
  }
  const fields = Object.entries(truth).map(([name, value]) => `  "${name}": ${JSON.stringify(value)}`);
  Deno.writeTextFileSync(join(target, "truth.json"), `{\n${fields.join(",\n")}\n}\n`);
}

function scrubbedFile(name: string, text: string, words: string[]): string {
  if (name.endsWith(".json")) return JSON.stringify(scrubbed(JSON.parse(text), words), null, 2);
  if (!name.includes(".jsonl")) return text;
  return text.replace(/^.+$/gm, (line) => JSON.stringify(scrubbed(JSON.parse(line), words)));
}

function scrubbed(value: Foreign, words: string[], key = ""): Foreign {
  if (typeof value === "string") return shortened(value, words);
  if (VENDOR_KEYS.test(key) && JSON.stringify(value).length > LONGEST_VENDOR_VALUE) {
    return Array.isArray(value) ? [] : { model: value.model };
  }
  if (Array.isArray(value)) return value.map((item) => scrubbed(item, words));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, scrubbed(inner, words, key)]));
}

function shortened(text: string, words: string[]): string {
  // A command's record has its parts in tags, and what it stands for only at its end.
  const longest = text.startsWith("<command-") ? 2 * LONGEST_TEXT : LONGEST_TEXT;
  if (text.length <= longest) return text;
  const spans = [[0, KEPT.start], [text.length - KEPT.end, text.length]];
  for (const word of words.filter((word) => text.includes(word))) {
    spans.push([Math.max(0, text.indexOf(word) - KEPT.around), text.indexOf(word) + word.length + KEPT.around]);
  }
  let result = "";
  let done = 0;
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    result += start > done ? `[…]${text.slice(start, end)}` : text.slice(done, Math.max(done, end));
    done = Math.max(done, end);
  }
  return result.toWellFormed();
}
