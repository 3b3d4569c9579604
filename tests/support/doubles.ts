// Loaded before aht in every test process, worker and child. It puts the stand-ins in, of which src has none.
import { join } from "node:path";
import { useEntryPoint } from "../../src/base/self.ts";
import { nativePlatform, usePlatform } from "../../src/platform/mod.ts";
import { IS_SIMULATED_MAC, onSimulatedMac } from "../macos/simulation.ts";
import { recordedProcesses } from "./recorded_processes.ts";

usePlatform((home, env) => {
  const platform = nativePlatform(home, env);
  if (!env.AHT_PROCESS_TABLE) return platform;
  const recorded = recordedProcesses(env.AHT_PROCESS_TABLE);
  return IS_SIMULATED_MAC ? onSimulatedMac(platform, recorded) : { ...platform, processes: recorded };
});

// In a bundle, each entry point has this module built in.
if (import.meta.url.endsWith(".ts")) {
  useEntryPoint(join(import.meta.dirname, "aht.ts"));
  globalThis.Worker = class extends Worker {
    constructor(url, options) {
      const imports = [import.meta.url, url].map((module) => `import ${JSON.stringify(module)};`).join("");
      super(`data:text/javascript,${encodeURIComponent(imports)}`, options);
    }
  };
}
