// What the modes of `aht backup` share.
import type { BackupOptions } from "../../features/archive/backup.ts";
import { type Drawing, lines, pathText, type Text } from "../contract/blocks.ts";
import type { Call } from "../contract/work.ts";
import { offsiteSource } from "./offsite_source.ts";
import type { backup } from "./specs.ts";

export type BackupCall = Call<typeof backup>;

export async function optionsOf(call: BackupCall): Promise<BackupOptions> {
  const { context, progress, terminal } = call;
  const onWait = () => terminal?.hasReader && terminal.say("Waiting for another backup to end…");
  return { scope: await scopeOf(call), progress, onWait, fetchLost: offsiteSource(context, progress) };
}

async function scopeOf({ context, input: { project, uuid } }: BackupCall): Promise<BackupOptions["scope"]> {
  if (project === undefined) return uuid === undefined ? undefined : { project: uuid };
  const { scopeAt } = await import("../../features/archive/pass.ts");
  const scope = scopeAt(context, project);
  return { ...scope, project: uuid ?? scope.project };
}

export function folderName(folder: string): Text {
  return folder ? pathText(folder) : "(folder not known)";
}

/** With `--quiet`, only the notes are left of a view. */
export function unlessQuiet({ input }: BackupCall, view: Drawing, notes: readonly string[] = []): Drawing {
  return input.quiet ? lines(notes) : view;
}
