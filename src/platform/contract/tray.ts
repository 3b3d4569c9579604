import type { Hotkey } from "../hotkey.ts";
import type { Account } from "./autostart.ts";

/** A line of the menu. With no label it is a separator. */
export interface TrayItem {
  /** Above 0. It keeps its meaning from one view to the next, so a click on an outdated menu does what it said. */
  id: number;
  label?: string;
  enabled: boolean;
  checked?: boolean;
  items?: TrayItem[];
}

export interface TrayView {
  /** Square, with red, green, blue and alpha for each pixel. */
  icon: { size: number; rgba: Uint8ClampedArray };
  /** The icon as text, for the macOS menu bar, which colours it to suit. */
  title: string;
  tooltip: string;
  items: TrayItem[];
  hotkey?: Hotkey;
}

export interface TrayEvents {
  clicked(id: number): void;
  hotkey(): void;
  /** The tray goes on, but the user should hear of this. */
  problem(text: string): void;
  /** The desktop has gone. */
  ended(): void;
}

export interface Tray {
  show(view: TrayView): void;
  close(): void;
}

export type TrayHost = Pick<Account, "platform" | "env"> & { /** For working files. */ folder: string };

export const HOTKEY_TAKEN = "Another program has the keys of the hotkey setting. Choose others with aht config.";

/** The icon's pixels with their channels in another order. */
export function reordered({ rgba }: TrayView["icon"], order: "argb" | "bgra"): Uint8Array<ArrayBuffer> {
  const sources = [...order].map((channel) => "rgba".indexOf(channel));
  return Uint8Array.from(rgba, (_, i) => rgba[i - i % 4 + sources[i % 4]]);
}
