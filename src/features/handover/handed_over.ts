import { BadInput, Refused } from "../../base/errors.ts";
import { typedFolder } from "../../base/typed_path.ts";
import type { Context } from "../../projects/context.ts";
import { projectAround } from "./entries.ts";

/** The id of the session that a project last had on another machine. Throws Refused while the project is there. */
export function handedOverSession(context: Context, typed = "."): string {
  const here = typedFolder(typed, context);
  const { folder = here, entry } = projectAround(context, here) ?? {};
  if (entry?.away) {
    throw new Refused(
      `${folder} is still on ${entry.away.remote}. aht attach opens it, and aht reclaim takes it back.`,
    );
  }
  if (!entry?.returned?.handed_over) throw new BadInput(`No session of ${folder} has been handed over.`);
  return entry.returned.handed_over;
}
