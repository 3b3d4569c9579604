import { type Update, update as runUpdate } from "../../features/update/update.ts";
import { group, lines, nextStep } from "../contract/blocks.ts";
import { query, rehearsedChange } from "../contract/work.ts";
import { update } from "./specs.ts";

export const checkForUpdate = query(update, async ({ context, input: { from } }) => {
  const data = await runUpdate(context, { check: true, from });
  const howToGetIt = data.advice ?? nextStep("Get it with", update, { from });
  return { data, view: () => group(statusOf(data), data.status === "available" && howToGetIt) };
});

export const updateAht = rehearsedChange(update, {
  verb: "update",
  irreversible: "The earlier version was replaced. To go back, install that release again.",
  locksItself: true,
  async run({ context, input, terminal }, apply) {
    const data = await runUpdate(context, {
      check: !apply,
      from: input.from,
      starting: ({ version }) => terminal?.hasReader && terminal.say(`Downloading aht ${version}…`),
    });
    const { status, version, latest, advice, watcher } = data;
    return {
      data,
      title: `Updated aht ${version} to ${latest}`,
      effects: {
        changes: status === "current" ? [] : [{ from: version, to: latest }],
        blockers: advice ? [advice] : [],
        failures: watcher === "failed" ? ["The watcher did not start. Run aht install."] : [],
      },
      view: () => lines([statusOf(data), watcher === "restarted" && "The watcher runs the new version."]),
    };
  },
});

function statusOf({ status, version, latest }: Update): string {
  if (status === "updated") return `Updated aht ${version} to ${latest}.`;
  if (status === "available") return `aht ${latest} is out, and this is ${version}.`;
  if (version === latest) return `aht ${version} is the latest release.`;
  return `aht ${version} is newer than the release, ${latest}.`;
}
