import { join } from "node:path";
import type { Sounds } from "../contract/sounds.ts";

export const sounds: Sounds = {
  folders: (home) => [join(home, "Library", "Sounds"), "/Library/Sounds", "/System/Library/Sounds"],
  players: (file, volume) => [["afplay", "-v", `${volume}`, file]],
};
