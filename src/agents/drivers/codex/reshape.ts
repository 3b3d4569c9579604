import { lines } from "../../../base/lines.ts";
import type { PathMap } from "../../../base/path_map.ts";
import type { Source } from "../../../base/source.ts";
import type { Edit } from "../../../plan/steps.ts";
import { stringEdits } from "../../shared/repoint.ts";
import type { Base } from "./history.ts";

/** A session file, and the paths to re-point in it, if any. */
export interface Shaped extends Source {
  base?: Base;
  paths?: PathMap;
}

/** A file's edits, and where its lines will be after them. */
export interface Shape {
  edits: Edit[];
  /** Where a byte position of the old file will be. */
  shift(offset: number): number;
  /** Where the line with this ordinal will start and end. */
  span(ordinal: number): [start: number, end: number] | undefined;
}

/** The records that decide where a session runs. Paths anywhere else are only history. */
const SETTINGS = /"type":"(session_meta|turn_context|thread_settings_applied)"/;
const LINE_HEAD = 200;

/**
 * Works out the edits of files that depend on each other. A fork points at its parent's first N bytes: with an N that
 * is too large it cannot be resumed, and with one too small it silently loses turns.
 */
export class Reshaper {
  private readonly shapes = new Map<Shaped, Shape>();
  private readonly visiting = new Set<Shaped>();

  /** `parentOf` gives the file that a base will point into. */
  constructor(private readonly parentOf: (base: Base, file: Shaped) => Shaped | undefined) {}

  shapeOf(file: Shaped): Shape {
    if (!this.shapes.has(file)) {
      if (this.visiting.has(file)) throw new Error(`${file.path} is its own ancestor`);
      this.visiting.add(file);
      this.shapes.set(file, reshape(file, this.baseOffset(file)));
    }
    return this.shapes.get(file)!;
  }

  /** By ordinal rather than by shifting, which also mends an offset that another tool has broken. */
  baseOffset(file: Shaped): number | undefined {
    const { base } = file, parent = base && this.parentOf(base, file);
    if (!base || !parent) return base?.offset;
    const shape = this.shapeOf(parent);
    return shape.span(base.ordinal - 1)?.[1] ?? shape.shift(base.offset);
  }
}

function reshape(file: Shaped, baseOffset: number | undefined): Shape {
  const { paths, base } = file, edits: Edit[] = [], spans = new Map<number, [number, number]>();
  let growth = 0;
  for (const line of lines(file)) {
    const head = line.raw.slice(0, LINE_HEAD), start = line.start + growth;
    const own = paths && SETTINGS.test(head) ? stringEdits(line, (value) => paths.apply(value)) : [];
    const offset = line.start === 0 && baseOffset !== base?.offset && /(?<="end_byte_offset": ?)\d+/.exec(line.raw);
    if (offset) own.push({ at: offset.index, old: offset[0], text: `${baseOffset}` });
    for (const edit of own.sort((a, b) => a.at - b.at)) {
      edits.push(edit);
      growth += edit.text.length - edit.old.length;
    }
    const ordinal = /"ordinal": ?(\d+)/.exec(head);
    if (ordinal) spans.set(Number(ordinal[1]), [start, line.end + growth]);
  }
  return {
    edits,
    shift: (offset) =>
      edits.reduce((sum, { at, old, text }) => at < offset ? sum + text.length - old.length : sum, offset),
    span: (ordinal) => spans.get(ordinal),
  };
}
