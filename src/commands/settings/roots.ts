import { attempt } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { watchRootsChange } from "../../features/settings/roots.ts";
import { type Roots, watchRoots } from "../../projects/roots.ts";
import { pathText, table, toned } from "../contract/blocks.ts";
import { type Call, query, type Report } from "../contract/work.ts";
import { settingsChange } from "./settings_change.ts";
import { roots } from "./specs.ts";

export const showRoots = query(roots, report);

export const changeRoots = settingsChange(roots, ({ context, input }) => watchRootsChange(context, input), report);

function report({ context }: Call<typeof roots>): Report<Roots> {
  const { roots, source } = watchRoots(context);
  return {
    data: { roots, source },
    view: () => [
      table(roots.map((root) => [pathText(root), !attempt(() => stat(root)) && toned("muted", "does not exist")])),
      roots.length === 0 && "There are no roots. Add one with aht roots --add FOLDER.",
      source === "env" && "AHT_ROOTS is set, and counts instead of the settings.",
    ],
  };
}
