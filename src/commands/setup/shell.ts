import type { Shell } from "../../base/shells.ts";
import { shellInit as scriptFor } from "../../features/setup/shell_init.ts";
import type { Handler } from "../../frontends/cli/command.ts";

export const shellInit: Handler = async ({ args, context }) => {
  const shell = args.operands[0] as Shell, { commands, script } = await scriptFor(await context(), shell);
  const raw = `${script.join("\n")}\n`;
  return { data: { shell, commands, script: raw }, text: () => script, raw };
};
