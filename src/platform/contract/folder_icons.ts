/** One badge in the forms that file managers take. Each is drawn when it is first asked for. */
export interface Art {
  /** Differs whenever the picture does. Eight hex digits. */
  key: string;
  /** By name in the icon theme. One without `png` is the theme's own. */
  emblems: { name: string; png?(size: number): Promise<Uint8Array> }[];
  /** The badge alone, to lay over the system's folder. */
  overlay(): Promise<Uint8Array>;
  folderPng(): Promise<Uint8Array>;
  folderIco(): Promise<Uint8Array>;
}

export interface Target {
  folder: string;
  /** What the last `show` at this path gave. */
  added: readonly string[];
  /** Gives a file of the user's other content. */
  rewrite(path: string, content: Uint8Array): Promise<void>;
}

/** One way to put a badge on a folder. */
export interface Surface {
  name: "gio" | "kde" | "explorer" | "finder";
  /** Whether a file manager that shows it seems to be in use. */
  inUse: boolean;
  /** The file that it puts in the folder. Without one, the badge belongs to the path, and stays behind in a move. */
  file?: string;
  /** Whether the folder has an icon that is not aht's. */
  isTaken?(folder: string): boolean;
  /** Gives the names that it added and that do not look like aht's. */
  show(target: Target, art: Art): Promise<string[] | void>;
  /** Takes aht's badge off, also one that came with a copy, and gives whether there was one. */
  remove(target: Target): Promise<boolean>;
  /** Deletes what all folders shared. */
  tidy?(): void;
}
