import { join, resolve } from "node:path";
import { attempt } from "../../base/errors.ts";
import { readText } from "../../base/files.ts";
import { asText, type Foreign, parseObject } from "../../base/json.ts";
import { looksAbsolute } from "../../base/spelling.ts";
import type { Machine } from "../contract/agent.ts";

const STRING_OR_COMMENT = /("(?:[^"\\]|\\.)*")|\/\/.*|\/\*[^]*?\*\//g;

/** A folder's `settings.json`, comments allowed. Every run looks for stores in these, so no parser is loaded for it. */
export function settingsIn(folder: string): Foreign {
  return parseObject(attempt(() => readText(join(folder, "settings.json")))?.replace(STRING_OR_COMMENT, "$1"));
}

/** The folder that a setting or variable names. A relative one differs for each project, so it names no store. */
export function chosenFolder({ home }: Machine, text: unknown): string | undefined {
  const path = asText(text).replace(/^~(?=$|[\\/])/, () => home);
  return looksAbsolute(path) ? resolve(path) : undefined;
}
