import { join } from "node:path";
import type { Sounds } from "../contract/sounds.ts";
import { dataFolders } from "./data_folders.ts";

export const sounds: Sounds = {
  folders: (home, env) =>
    dataFolders({ home, env })
      .flatMap((data) => [join(data, "sounds", "freedesktop", "stereo"), join(data, "sounds")]),
  players: (file, volume) => [
    ["pw-play", `--volume=${volume}`, file],
    ["paplay", `--volume=${Math.round(volume * 0x10000)}`, file],
    ["ffplay", "-nodisp", "-autoexit", "-loglevel", "error", "-volume", `${Math.round(volume * 100)}`, file],
    // It plays any other format as noise.
    ...file.toLowerCase().endsWith(".wav") ? [["aplay", "-q", file]] : [],
  ],
};
