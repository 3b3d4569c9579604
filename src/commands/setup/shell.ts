import { shellInit as scriptFor } from "../../features/setup/shell_init.ts";
import { code } from "../contract/blocks.ts";
import { query } from "../contract/work.ts";
import { shellInit } from "./specs.ts";

export const printShellFunctions = query(shellInit, async ({ context, input: { shell } }) => {
  const { commands, script } = await scriptFor(context, shell);
  const raw = `${script.join("\n")}\n`;
  return { data: { shell, commands, script: raw }, view: () => code(raw), raw };
});
