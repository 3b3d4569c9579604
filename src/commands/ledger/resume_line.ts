import { shellWord, tilde } from "../../base/text.ts";
import { lineOf } from "../../features/terminals/launch.ts";
import type { Context } from "../../projects/context.ts";

/** The line that a person types to run an agent's command in a folder. */
export function resumeLine({ platform, home }: Context, folder: string, command: readonly string[]): string {
  if (platform.name === "windows") return lineOf({ platform }, { folder, command: [...command] });
  const short = tilde(folder, home);
  const word = short.startsWith("~/") ? `~/${shellWord(short.slice(2))}` : shellWord(folder);
  return `cd ${word} && ${command.map(shellWord).join(" ")}`;
}
