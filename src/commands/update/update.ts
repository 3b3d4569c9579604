import { Exit } from "../../base/errors.ts";
import { type Update, update } from "../../features/update/update.ts";
import type { Handler } from "../../frontends/cli/command.ts";

const WATCHER = {
  restarted: "The watcher runs the new version.",
  failed: "The watcher did not start. Run aht install.",
};

function lines({ status, version, latest, advice, watcher }: Update): string[] {
  if (status === "updated") return [`Updated aht ${version} to ${latest}.`, ...watcher ? [WATCHER[watcher]] : []];
  if (status === "available") {
    return [`aht ${latest} is out, and this is ${version}.`, advice ?? "Get it with: aht update"];
  }
  return [
    version === latest
      ? `aht ${version} is the latest release.`
      : `aht ${version} is newer than the release, ${latest}.`,
  ];
}

export const updateAht: Handler = async ({ args, context, terminal }) => {
  const data = await update(await context(), {
    check: args.has("check"),
    from: args.one("from"),
    starting: ({ version }) => terminal.isTerminal && terminal.err(`Downloading aht ${version}…\n`),
  });
  return { data, exit: data.watcher === "failed" ? Exit.failed : Exit.done, text: () => lines(data) };
};
