import { dirname } from "node:path";
import { appendLines, makeFolder } from "../base/files.ts";
import { jsonLines } from "../base/json.ts";
import { lines } from "../base/lines.ts";
import type { Unit } from "./steps.ts";

const FORMAT = 1;

/** A unit, and how far it got. */
export interface Entry<Outcome> {
  number: number;
  at: number;
  unit: Unit;
  /** What the caller records once the unit is done. */
  outcome: Outcome;
  /** Undefined until every step is prepared. */
  stepsDone?: number;
  end?: "done" | "dropped";
  /** The caller has recorded the outcome. */
  recorded?: boolean;
}

/** The log of one operation, written ahead of each change: a line for each unit, then lines for its progress. */
export class Journal<Outcome> {
  readonly entries: Entry<Outcome>[] = [];
  private owesSync = false;

  constructor(readonly path: string) {}

  /** A line that a crash cut short was never acted on, and is passed over. */
  static read<Outcome>(path: string): Journal<Outcome> {
    const journal = new Journal<Outcome>(path);
    for (const line of lines({ path })) {
      const { version, ...record } = line.record() ?? {};
      if (version > FORMAT) throw new Error(`${path} was written by a later aht. Finish it with that version.`);
      if (record.unit) journal.entries[record.number] = record;
      else if (journal.entries[record.number]) Object.assign(journal.entries[record.number], record);
    }
    return journal;
  }

  begin(unit: Unit, outcome: Outcome): Entry<Outcome> {
    const entry = { number: this.entries.length, at: Date.now(), unit, outcome };
    if (entry.number === 0) makeFolder(dirname(this.path));
    this.entries.push(entry);
    appendLines(this.path, jsonLines([{ version: FORMAT, ...entry }]), { durable: false });
    return entry;
  }

  /**
   * A line that `canWait` reaches the disk with the next that cannot. If a power cut comes first, the next run repeats the
   * steps since the last line that did, so they must be safe to repeat.
   */
  mark(
    entries: Entry<Outcome>[],
    progress: Pick<Entry<Outcome>, "stepsDone" | "end" | "recorded">,
    { canWait = false } = {},
  ): void {
    const needsSync = this.owesSync || entries.some(({ unit }) => !unit.replannable);
    const text = jsonLines(entries.map(({ number }) => ({ number, ...progress })));
    appendLines(this.path, text, { durable: needsSync && !canWait });
    this.owesSync = needsSync && canWait;
    for (const entry of entries) Object.assign(entry, progress);
  }
}
