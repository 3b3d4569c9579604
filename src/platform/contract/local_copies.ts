/** The system's commands for copies that are meant for this disk alone. */
export interface LocalCopies {
  /** Makes a file that shares its blocks with another until one is written to. Both paths are absolute. */
  clone?(from: string, to: string): string[];
  keepOutOfBackups?(folder: string): string[];
  flushDisk?(path: string): string[];
}
