import { join } from "node:path";
import { attempt } from "../../../base/errors.ts";
import { asList, asText, type Foreign } from "../../../base/json.ts";
import { run } from "../../../base/programs.ts";
import type { Context } from "../../../projects/context.ts";
import { UNARCHIVE } from "./scripts.ts";

/** So many archives fit on one command line. */
const BATCH = 10;
const CHANNELS = ["Red", "Green", "Blue"];

/** Tab colours by tty. No script can read them, so they come from iTerm2's saved state; none if that is unreadable. */
export async function tabColors({ platform, env }: Context): Promise<Map<string, string>> {
  const { Database } = await import("../../../base/sqlite.ts");
  const colors = new Map<string, string>();
  const archives = attempt(() => {
    using state = new Database(join(platform.appDataFolder, "iTerm2", "SavedState", "restorable-state.sqlite"));
    return state.all<Foreign>("SELECT data FROM Node WHERE key = 'Session'").map(({ data }) => asText(data?.base64));
  }) ?? [];
  for (let at = 0; at < archives.length; at += BATCH) {
    const command = ["osascript", "-l", "JavaScript", "-e", UNARCHIVE, "colors", ...archives.slice(at, at + BATCH)];
    const { stdout } = await run(command, { env, timeoutMs: 10_000 });
    for (const session of asList(attempt(() => JSON.parse(stdout)))) {
      const color = colorOf(session?.Bookmark ?? {});
      if (color) colors.set(session.TTY, color);
    }
  }
  return colors;
}

function colorOf(profile: Foreign): string | undefined {
  const variants = profile["Use Separate Colors for Light and Dark Mode"] ? [" (Dark)", " (Light)"] : [""];
  const color = variants.map((variant) => profile[`Use Tab Color${variant}`] && profile[`Tab Color${variant}`])
    .find(Boolean);
  return color
    ? `#${Uint8Array.from(CHANNELS, (name) => Math.round(color[`${name} Component`] * 255)).toHex()}`
    : undefined;
}

/** The escape sequences that colour a tab, as a format for `printf`. Empty for anything but `#rrggbb`. */
export function colorFormat(color = ""): string {
  if (!/^#[0-9a-f]{6}$/i.test(color)) return "";
  return [...Uint8Array.fromHex(color.slice(1))]
    .map((value, i) => `\\033]6;1;bg;${CHANNELS[i].toLowerCase()};brightness;${value}\\007`).join("");
}
