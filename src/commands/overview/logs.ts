import { isProblem } from "../../base/log.ts";
import type { Handler } from "../../frontends/cli/command.ts";

export const logs: Handler = async (invocation) => {
  const { args } = invocation, { log } = await invocation.context();
  const wanted = log.lines().filter((line) => !args.has("errors") || isProblem(line))
    .filter((line) => !args.has("watcher") || line.includes("] watcher: "));
  const lines = wanted.slice(Math.max(0, wanted.length - (args.count("lines") ?? 50)));
  return {
    data: { path: log.path, lines },
    text: (view) => wanted.length > 0 ? lines : [`There are no such lines in ${view.path(log.path)}.`],
  };
};
