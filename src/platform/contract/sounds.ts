import type { Environment } from "../../base/typed_path.ts";

export interface Sounds {
  /** Where the system's sounds are. */
  folders(home: string, env: Environment): string[];
  /** Commands that could play a file, the best first. The volume is from 0 to 1. */
  players(file: string, volume: number): string[][];
}
