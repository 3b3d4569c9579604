import { dirname, join } from "node:path";
import { BadInput } from "../../../base/errors.ts";
import { readText, stampOf, stat } from "../../../base/files.ts";
import type { Step } from "../../../plan/steps.ts";
import type { Store } from "../../contract/agent.ts";
import type { Retention } from "../../contract/retention.ts";
import { databasesOf } from "./layout.ts";

const SWITCH = ["sessions", "auto_prune"], USUAL_DAYS = 90;

/** Each profile has settings of its own. The strictest stand for the store. */
export async function retention(store: Store): Promise<Retention> {
  const homes = new Set([store.root, ...databasesOf(store, "state.db").map((path) => dirname(path))]);
  const all = await Promise.all([...homes].map((home) => settingsIn(join(home, "config.yaml"))));
  const deleting = all.filter(({ days }) => days !== undefined).sort((a, b) => a.days! - b.days!);
  const { file, days } = deleting[0] ?? all[0];
  return {
    what: "ended sessions",
    sessions: true,
    days,
    file,
    setting: SWITCH.join("."),
    keep: () => ({ steps: deleting.map(({ turnOff }) => turnOff()) }),
  };
}

async function settingsIn(file: string): Promise<{ file: string; days?: number; turnOff(): Step }> {
  const info = stat(file), text = readText(file) ?? "";
  // Hermes reads YAML 1.1, where `no` and `off` are false.
  const config = (await import("yaml")).parseDocument(text, { version: "1.1" });
  if (config.errors.length > 0) throw new BadInput(`${file} is not valid YAML: ${config.errors[0].message}`);
  const days = parseFloat(`${config.getIn(["sessions", "retention_days"])}`);
  return {
    file,
    days: config.getIn(SWITCH) === false ? undefined : days >= 0 ? days : USUAL_DAYS,
    turnOff() {
      // Left to `setIn`, these would become tagged ordered maps, and an empty `sessions:` could take no key.
      if (!config.toJS()) config.contents = config.createNode({}) as typeof config.contents;
      if (!config.get("sessions")) config.set("sessions", config.createNode({}));
      config.setIn(SWITCH, false);
      const changed = config.toString({ lineWidth: 0 });
      const content = { text: text.includes("\r\n") ? changed.replace(/\r?\n/g, "\r\n") : changed };
      return info
        ? { do: "replace", path: file, stamp: stampOf(info), content }
        : { do: "create", path: file, content };
    },
  };
}
