import { isRepository } from "../agents/shared/checkouts.ts";
import { messageOf } from "../base/errors.ts";
import { HOUR } from "../base/time.ts";
import { isAutomatic } from "../features/badges/choice.ts";
import { BadgeRecord } from "../features/badges/record.ts";
import { surfacesOf } from "../platform/folder_icons.ts";
import type { Context } from "../projects/context.ts";
import type { State } from "../projects/state.ts";
import { Agenda } from "./agenda.ts";
import type { FolderChanges } from "./folder_watch.ts";
import { inChild } from "./jobs.ts";

/** Long enough for the relink that a move starts to be over first. */
const DELAY_MS = 2000;
const MOST_ARRIVALS = 50;
const FORGET_USES_MS = 6 * HOUR;

/**
 * Has the badges brought up to date when something that they show may have changed. The work is done in another
 * process, beside the watcher's own agenda. With no such change there is no timer and no work.
 */
export class BadgeWatch {
  private readonly agenda = new Agenda((error) => this.fail(error));
  private readonly uses = new Map<string, number>();
  private readonly changed = new Set<string>();
  private isDue = false;
  private projects?: string;

  constructor(private readonly context: Context, private readonly signal: AbortSignal) {
    signal.addEventListener("abort", () => this.agenda.close());
  }

  stateSeen({ registry, claims }: State): void {
    const before = this.projects;
    this.projects = JSON.stringify([
      [...registry.projects].map(([id, { real_path, away, stores }]) => [id, real_path, !away, stores]),
      [...registry.undecidedCopies, ...claims.lastSeen],
      claims.claims.length,
    ]);
    if (this.projects !== before) this.plan();
  }

  /** Only an agent's first write in a folder can change its badge, or its making the folder a repository. */
  agentWrote(agent: string, folder: string): void {
    const use = `${agent} ${isRepository(folder)} ${folder}`;
    const now = this.context.now();
    if (now < (this.uses.get(use) ?? -Infinity) + FORGET_USES_MS) return;
    this.uses.set(use, now);
    this.plan();
  }

  /** It is on the way to a relink, so it only takes note. */
  foldersChanged({ gone, come }: FolderChanges): void {
    for (const folder of [...gone.keys(), ...come.keys()]) this.changed.add(folder);
    this.agenda.within(DELAY_MS, this.refresh);
  }

  private plan(): void {
    this.isDue = true;
    this.agenda.within(DELAY_MS, this.refresh);
  }

  private readonly refresh = async (): Promise<void> => {
    const { context, isDue } = this;
    const changed = [...this.changed];
    this.changed.clear();
    this.isDue = false;
    const record = new BadgeRecord(context);
    if (!isAutomatic(context, surfacesOf(context), record)) return;
    const roots = changed.filter(isRepository).slice(0, MOST_ARRIVALS);
    const isConcerned = (folder: string) => changed.some((path) => context.platform.spelling.contains(path, folder));
    if (!isDue && roots.length === 0 && !record.folders.keys().some(isConcerned)) return;
    await inChild("icons", "--auto", ...roots.length > 0 ? ["--roots", ...roots] : [])(context, this.signal);
  };

  private fail(error: unknown): void {
    if (!this.signal.aborted) this.context.log.write("warn", `The badges were not refreshed: ${messageOf(error)}`);
  }
}
