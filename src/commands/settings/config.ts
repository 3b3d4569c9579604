import { SETTING_NAMES } from "../../base/settings.ts";
import { didYouMean } from "../../base/text.ts";
import { type ConfigView, viewConfig } from "../../features/settings/config.ts";
import { lines, paragraph, pathText, t, table, toned } from "../contract/blocks.ts";
import { type Call, query, type Report } from "../contract/work.ts";
import { settingsChange, valueText } from "./settings_change.ts";
import { config } from "./specs.ts";

export const showConfig = query(config, report);

export const changeConfig = settingsChange(config, ({ input }) => input, report);

/** All settings, or only those that the call has named. */
function report({ name: frontend, context, input }: Call<typeof config>): Report<ConfigView> {
  // The window has to show the fields in which a bad value is mended.
  const data = viewConfig(context, { listsInvalid: frontend === "window" });
  const named = [...input.set.map(([name]) => name), ...input.unset];
  const shown = SETTING_NAMES.filter((name) => named.length === 0 || named.includes(name));
  return {
    data,
    view: () => [
      table(shown.map((name) => [
        name,
        toned(data.sources[name] === "default" ? "muted" : "good", data.sources[name]),
        valueText(data.effective[name]),
      ])),
      lines(data.unknown.map(unknownLine)),
      named.length === 0 &&
      paragraph(t`The file is ${pathText(data.path)}. Change a value with aht config --set KEY=VALUE.`),
    ],
  };
}

function unknownLine(name: string): string {
  return `${name} is in the file, and means nothing to this version.${didYouMean(name, SETTING_NAMES)}`;
}
