import type { Account, Autostart } from "../contract/autostart.ts";
import { addValue, deletion, hasRegistry, RUN_KEY, showValue } from "./registry.ts";

const VALUE = "aht-watcher";

export function autostarts(account: Account): Autostart[] {
  return [{
    kind: "run-key",
    label: "Run key",
    place: `${RUN_KEY}\\${VALUE}`,
    isInstalled: () => showValue(account, RUN_KEY, ["/v", VALUE]).includes(VALUE),
    isUsable: () => Promise.resolve(hasRegistry(account)),
    enable: (launcher) => [addValue(RUN_KEY, ["/v", VALUE], `"${launcher}" watch --detach`)],
    disable: [{ ...deletion(RUN_KEY, ["/v", VALUE]), optional: true }],
  }];
}
