import { join } from "node:path";

/** Has a record of each copy, and each move to another disk, that is under way. */
export function transfersFolder({ dataFolder }: { dataFolder: string }): string {
  return join(dataFolder, "transfers");
}

/** A name beside a folder for a half-made or half-removed tree. It is visible, so that a crash hides nothing. */
export function temporaryName(path: string, purpose: "copying" | "moved"): string {
  return `${path}.aht-${purpose}-${crypto.randomUUID().slice(0, 8)}`;
}

/** Whether a path is at or below such a name, and so must never be taken for a project. */
export function isTemporaryTree(path: string): boolean {
  return /\.aht-(copying|moved)-[0-9a-f]{8}([\\/]|$)/.test(path);
}
