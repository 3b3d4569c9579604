import { byteSize, count } from "../../base/text.ts";
import { fetchOffsite, type Offsite, sendOffsite } from "../../features/handover/offsite.ts";
import type { Reach } from "../../features/handover/remote/connection.ts";
import { type Drawing, group, nextStep } from "../contract/blocks.ts";
import { type EffectReport, task } from "../contract/work.ts";
import { type BackupCall, unlessQuiet } from "./common.ts";
import { backup, restore } from "./specs.ts";

function reachOf({ terminal, progress }: BackupCall): Reach {
  return { interactive: terminal?.prompts !== undefined, progress };
}

/** Sends what is new to the off-site copy, and adds that to the report of the backup before it. */
export async function sendAfter<Data>(
  call: BackupCall,
  { data, effects, view }: EffectReport<Data>,
): Promise<EffectReport<Data & { offsite: Offsite }>> {
  const offsite = await sendOffsite(call.context, reachOf(call));
  const { remote, source, files, bytes, damaged } = offsite;
  const sent = files > 0 ? `Sent ${byteSize(bytes)} to ${remote}` : `${remote} has it all`;
  return {
    data: { ...data, offsite },
    effects: {
      ...effects,
      changes: files > 0 ? [...effects.changes, offsite] : effects.changes,
      warnings: damaged.map((name) => `${name} was damaged, and was not sent as it was.`),
    },
    view: () => [view(), unlessQuiet(call, `${sent}, under the name ${source}.`)],
  };
}

export const fetch = task(backup, async (call) => {
  const data = await fetchOffsite(call.context, { ...reachOf(call), from: call.input.from });
  return {
    data,
    effects: {
      changes: data.files > 0 ? [data] : [],
      warnings: data.damaged.map((name) => `${name} is damaged there. What is sound in it can be restored.`),
    },
    view: () => unlessQuiet(call, fetchedView(data)),
  };
});

function fetchedView({ remote, source, files, bytes, others = [] }: Offsite): Drawing {
  return [
    files === 0 && `The backups here have all that ${remote} has of ${source}.`,
    files > 0 && group(
      `Fetched ${count(files, "file")}, ${byteSize(bytes)}, of ${source} from ${remote}.`,
      nextStep("Put the sessions back", restore, { all: true }),
    ),
    others.length > 0 && group(
      `It also has the backups of ${others.join(", ")}.`,
      others.map((from) => nextStep(`Fetch those of ${from}`, backup, { fetchOffsite: true, from })),
    ),
  ];
}
