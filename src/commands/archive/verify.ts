import { count } from "../../base/text.ts";
import { type Verified, verify as readBack } from "../../features/archive/verify.ts";
import { type Drawing, lines, nextStep, pathText, table } from "../contract/blocks.ts";
import { task } from "../contract/work.ts";
import { labelOf } from "../tether/report.ts";
import { folderName, optionsOf, unlessQuiet } from "./common.ts";
import { backup } from "./specs.ts";

export const verify = task(backup, async (call) => {
  const data = await readBack(call.context, await optionsOf(call));
  return {
    data,
    effects: {
      changes: data.ok && data.snapshots > 0 ? ["verified"] : [],
      failures: data.ok ? [] : ["The backups are damaged."],
    },
    view: () => data.ok ? unlessQuiet(call, soundText(data)) : damageView(data),
  };
});

function soundText({ sessions, snapshots }: Verified): string {
  if (snapshots === 0) return "There are no backups yet.";
  return `Read back ${count(sessions, "session")} in ${count(snapshots, "snapshot")}. Nothing is damaged.`;
}

function damageView({ damaged, damaged_files }: Verified): Drawing {
  const rows = damaged.map(({ agent, session, state, folder, files }) => [
    folderName(folder),
    labelOf(agent),
    session ?? state,
    files.join(", "),
  ]);
  return [
    table(rows),
    lines(damaged_files.map(pathText)),
    nextStep("Heal whatever the agents or the off-site copy still have", backup, {}),
  ];
}
