import { digest } from "../../base/builtins.ts";
import type { Settings } from "../../base/settings.ts";
import type { Art } from "../../platform/folder_icons.ts";
import { type Badge, type Disc, drawEmblem, drawFolder, GIT, paintBadge } from "./drawing.ts";
import { asIco, asPng, Picture } from "./picture.ts";

/** Raise it when the drawing changes, and every badge is drawn again. */
const EDITION = 1;
const YELLOW = [[226, 167, 40], [255, 211, 97]] as const;
const BLUE = [[41, 128, 185], [61, 174, 233]] as const;

function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => made ??= make();
}

/** Gives the art for badges. Folders that look alike share theirs, so each picture is drawn once. */
export function artCache(
  { linux_agent_emblem: agentEmblem, linux_git_emblem: gitEmblem }: Settings,
): (badge: Badge) => Art {
  const made = new Map<string, Art>();
  const emblem = (disc: Disc) => ({ name: `aht-${disc.name}`, png: (size: number) => asPng(drawEmblem(disc, size)) });
  return (badge) => {
    const emblems = [
      ...agentEmblem && badge.discs.length > 0 ? [{ name: agentEmblem }] : badge.discs.map(emblem),
      ...badge.git ? [gitEmblem ? { name: gitEmblem } : emblem(GIT)] : [],
    ];
    const look = JSON.stringify([EDITION, badge.git, [...badge.discs, ...emblems].map(({ name }) => name)]);
    if (!made.has(look)) {
      made.set(look, {
        key: digest("sha256", look).slice(0, 8),
        emblems,
        overlay: once(() => asPng(paintBadge(new Picture(512), badge))),
        folderPng: once(() => asPng(paintBadge(drawFolder(256, BLUE), badge))),
        folderIco: once(() => asIco([16, 32, 48, 256].map((size) => paintBadge(drawFolder(size, YELLOW), badge)))),
      });
    }
    return made.get(look)!;
  };
}
