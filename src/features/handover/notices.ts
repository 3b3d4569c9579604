import { count } from "../../base/text.ts";
import type { Context } from "../../projects/context.ts";
import { projectAround, updateEntry } from "./entries.ts";

/** What a session that starts in a folder should hear: that its project is away, or, once, what came back. */
export async function handoverNotices(context: Context, folder: string): Promise<string[]> {
  const tracked = projectAround(context, folder, ({ away, returned }) => away || returned?.told === false);
  const { away, returned } = tracked?.entry ?? {};
  if (away) {
    return [
      `This project has been on ${away.remote} since ${
        away.since?.replace("T", " ")
      }, so the files here may be out of ` +
      "date, and what is changed here has to be merged later. aht attach opens it there, and aht reclaim takes it back.",
    ];
  }
  if (returned?.told !== false) return [];
  await updateEntry(context, tracked!.id, (entry) => entry.returned &&= { ...entry.returned, told: true });
  const conflicts = Array.isArray(returned.conflicts) ? returned.conflicts : [];
  return [
    `This project came back from ${returned.from} on ${returned.at?.replace("T", " at ")}: ` +
    `${count(returned.updated, "file")} changed, ${returned.new} new and ${returned.deleted} deleted. ` +
    "Dependencies and build output did not come along.",
    ...conflicts.length > 0 ? [`Changed on both sides: ${conflicts.slice(0, 10).join(", ")}.`] : [],
  ];
}
