import { resolve } from "node:path";
import { BadInput, messageOf } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { selfCommand } from "../../base/self.ts";
import { tilde } from "../../base/text.ts";
import { realPath } from "../../base/typed_path.ts";
import { refreshBadges } from "../../features/badges/badges.ts";
import { linkTo } from "../../features/desktop/links.ts";
import { runInBackground } from "../../features/setup/background.ts";
import { tag } from "../../features/tether/track.ts";
import { showNotice } from "../../platform/notices.ts";
import type { Context } from "../../projects/context.ts";
import type { Handler } from "../../frontends/cli/command.ts";

/** A file manager gives names as they are, so `~` and `$` in one mean nothing. */
function chosenFolder(name: string, { cwd }: Context): string {
  const path = resolve(cwd, name);
  if (!stat(path)?.isDirectory) throw new BadInput(`${path} is not a folder.`);
  return realPath(path);
}

async function track(context: Context, folders: string[]): Promise<string[]> {
  const said = [];
  for (const folder of folders) {
    const { status } = await tag(context, folder, true), path = tilde(folder, context.home);
    said.push(status === "already" ? `${path} is tracked already.` : `Now tracking ${path}.`);
  }
  await refreshBadges(context, { automatic: true });
  return said;
}

function openAt(context: Context, place: string, folder: string): string {
  const link = linkTo(place, { path: folder });
  runInBackground(context, selfCommand(["link", link]));
  return `Opening ${link}`;
}

export const folderAction: Handler = async (invocation) => {
  const context = await invocation.context(), [action, ...names] = invocation.args.operands;
  // Nobody sees the output of a menu's command.
  const tell = (text: string) =>
    context.env.AHT_NO_NOTIFY || showNotice(context, { heading: "aht", text }).catch(() => {});
  try {
    const folders = names.map((name) => chosenFolder(name, context));
    const said = action === "track" ? await track(context, folders) : [openAt(context, action, folders[0])];
    if (action === "track") await tell(said.join("\n"));
    return { data: { action, folders }, text: () => said };
  } catch (error) {
    await tell(messageOf(error));
    throw error;
  }
};
