import * as v from "valibot";
import { BadInput } from "../../../base/errors.ts";
import { parseObject } from "../../../base/json.ts";

export const MANIFEST = "aht-export.json", EXPORT_FORMAT = 1;

const time = v.pipe(v.number(), v.minValue(0), v.maxValue(8e15));
const size = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
/** A path that is rebased must not climb out of its new place. */
const folder = v.pipe(v.string(), v.check((path) => !/(^|[\\/])\.\.([\\/]|$)|\0/.test(path), "it leads upwards"));
const detail = v.optional(v.record(v.string(), v.any()));

// Only the fields named here get through, so a manifest cannot give a file a `path` or a `mode`.
const schema = v.object({
  project: v.optional(v.string()),
  folder,
  items: v.array(v.object({
    agent: v.string(),
    /** The exported folder as the item records it, and the item's place in that, from a leading `/`. */
    root: folder,
    below: v.pipe(folder, v.startsWith("/")),
    item: v.union([
      v.object({
        id: v.pipe(v.string(), v.regex(/^(?!\.)[^\\/\0]+$/, "it is not a session id")),
        folder,
        began: time,
        updated: time,
        bytes: size,
        parent: v.optional(v.string()),
        headless: v.optional(v.boolean()),
        empty: v.optional(v.boolean()),
        partial: v.optional(v.boolean()),
        detail,
      }),
      v.object({ kind: v.string(), folder, minor: v.optional(v.boolean()), detail }),
    ]),
    files: v.array(v.object({
      member: v.string(),
      name: v.string(),
      role: v.picklist(["log", "record", "data"]),
      size,
      mtime: time,
      limit: v.optional(size),
      zstd: v.optional(v.boolean()),
    })),
  })),
});

/** What an export holds: items as their drivers packed them, and for each file the member that has its bytes. */
export type Manifest = v.InferOutput<typeof schema>;

/** Throws BadInput. */
export function parseManifest(text: string, zip: string): Manifest {
  const value = parseObject(text);
  if (value?.version > EXPORT_FORMAT) throw new BadInput(`${zip} was made by a later aht. Update aht.`);
  const { issues, output } = v.safeParse(schema, value, { abortEarly: true });
  if (issues) {
    throw new BadInput(
      `${MANIFEST} in ${zip} cannot be used: ${v.getDotPath(issues[0]) ?? "its top level"}: ${issues[0].message}.`,
    );
  }
  return output;
}
