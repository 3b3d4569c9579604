import { agentNamed } from "../../agents/mod.ts";
import type { Rgb } from "../../agents/contract/look.ts";
import { Picture } from "./picture.ts";
import { box, circle, placed, type Point, type Shape } from "./shapes.ts";
import { DIGITS, SIGNS } from "./signs.ts";

/** A white sign on a colour, in a white ring. */
export interface Disc {
  /** Part of file names and of stored state. */
  name: string;
  color: Rgb;
  sign: Shape;
}

/** What a folder shows. */
export interface Badge {
  discs: Disc[];
  git: boolean;
}

const WHITE: Rgb = [255, 255, 255];
const BLACK: Rgb = [0, 0, 0];
/** A disc's diameter over the icon's size, for one, two and three side by side. */
const DIAMETERS = [0.345, 0.26, 0.205];

export const NO_HISTORY: Disc = { name: "agent-aht", color: [124, 132, 142], sign: SIGNS.infinity };
export const AWAY: Disc = { name: "agent-away", color: [37, 99, 235], sign: SIGNS.arrow };
export const GIT: Disc = { name: "git", color: [45, 138, 62], sign: SIGNS.plus };

export function agentDisc(agent: string): Disc | undefined {
  const look = agentNamed(agent)?.look;
  return look && { name: `agent-${agent}`, color: look.color, sign: SIGNS[look.sign] };
}

/** It shows at most 9. */
function countDisc(count: number): Disc {
  const shown = Math.min(count, 9);
  return { name: `agents-${shown}`, color: [51, 58, 66], sign: DIGITS[shown] };
}

/** A disc for each of up to three agents, their number from four on, and the infinity sign for none. */
export function discsFor(agents: readonly string[]): Disc[] {
  const discs = agents.flatMap((agent) => agentDisc(agent) ?? []);
  if (discs.length === 0) return [NO_HISTORY];
  return discs.length > DIAMETERS.length ? [countDisc(discs.length)] : discs;
}

export function paintDisc(picture: Picture, { color, sign }: Disc, centre: Point, diameter: number): Picture {
  // On a small disc the ring gives way to the sign.
  const radius = diameter / 2;
  const inner = radius * (diameter * picture.size <= 16 ? 0.92 : 0.84);
  // The faint rim keeps the white ring from vanishing on a white window.
  return picture.paint(circle(radius, centre), BLACK, 0.25).paint(circle(radius * 0.96, centre), WHITE)
    .paint(circle(inner, centre), color).paint(placed(sign, centre, inner), WHITE);
}

/** Nautilus shows a small emblem beside the folder. Others put large ones on it, where full discs would bury it. */
export function drawEmblem(disc: Disc, size: number): Picture {
  return paintDisc(new Picture(size), disc, [0.5, 0.5], size <= 16 ? 1 : 0.78);
}

/** The infinity sign alone, from edge to edge. With a count, the sign makes room for a disc that shows it. */
export function drawInfinity(size: number, color: Rgb, count = 0): Picture {
  const picture = new Picture(size).paint(placed(SIGNS.infinity, [0.5, count > 0 ? 0.3 : 0.5], 0.63), color);
  return count > 0 ? paintDisc(picture, { ...countDisc(count), color: [220, 38, 38] }, [0.66, 0.66], 0.68) : picture;
}

/** A plain folder, for where the system's own cannot be drawn on. */
export function drawFolder(size: number, [back, front]: readonly [Rgb, Rgb]): Picture {
  return new Picture(size).paint(box([0.05, 0.13], [0.44, 0.4], 0.05), back)
    .paint(box([0.05, 0.21], [0.95, 0.8], 0.05), back).paint(box([0.05, 0.3], [0.95, 0.87], 0.05), front);
}

/** On a small icon, as in a list, the discs are enlarged so that they can still be made out. */
function zoomFor(size: number): number {
  if (size <= 32) return 1.5;
  return size <= 48 ? 1.25 : 1;
}

/** Paints a badge where a folder's icon has room: the agents at the lower right, and git at the lower left. */
export function paintBadge(picture: Picture, { discs, git }: Badge): Picture {
  const zoom = zoomFor(picture.size);
  const diameter = DIAMETERS[Math.max(0, discs.length - 1)] * zoom;
  const y = 0.92 - diameter / 2;
  const crowded = diameter * (discs.length + 1) > 0.96;
  if (git) {
    const size = Math.min(diameter, DIAMETERS[1] * zoom);
    paintDisc(picture, GIT, [0.02 + size / 2, 0.92 - size / 2 - (crowded ? diameter : 0)], size);
  }
  discs.forEach((disc, i) => paintDisc(picture, disc, [0.98 - diameter * (discs.length - i - 0.5), y], diameter));
  return picture;
}
