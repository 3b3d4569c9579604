import type { Sign } from "../../agents/contract/look.ts";
import { arc, box, circle, curve, type Point, polygon, type Shape, stroke, without } from "./shapes.ts";

// Each fits a disc of radius 1 around the origin. They are geometry, so no font is needed and all systems agree.

const PEN = 0.22;
const pen = (...paths: Point[][]): Shape => stroke(PEN, ...paths);
const spoke = (degrees: number): Point[] => [[0, 0], arc([0, 0], 0.6, degrees, degrees + 1)[0]];
const SIX: Point[] = [[0.12, -0.52], ...arc([0, 0.21], 0.31, 210, -150)];

export const SIGNS: Readonly<Record<Sign | "infinity" | "arrow" | "plus", Shape>> = {
  asterisk: stroke(0.18, ...[0, 45, 90, 135, 180, 225, 270, 315].map(spoke)),
  ring: without(circle(0.6), circle(0.36)),
  diamond: polygon([0, -0.68], [0.62, 0], [0, 0.68], [-0.62, 0]),
  square: box([-0.46, -0.46], [0.46, 0.46], 0.08),
  bar: box([-0.62, -0.22], [0.62, 0.22], 0.1),
  triangle: polygon([0, -0.64], [0.58, 0.42], [-0.58, 0.42]),
  moon: without(circle(0.62), circle(0.52, [0.33, -0.17])),
  gate: pen([[-0.5, -0.36], [0.5, -0.36]], [[-0.22, -0.36], [-0.26, 0.46]], [[0.22, -0.36], [0.22, 0.36], [
    0.36,
    0.46,
  ]]),
  omega: stroke(0.2, [[-0.48, 0.44], [-0.18, 0.44], ...arc([0, -0.1], 0.42, 120, 420), [0.18, 0.44], [0.48, 0.44]]),
  q: pen(arc([0, -0.03], 0.45, 0, 360), [[0.12, 0.14], [0.48, 0.52]]),
  h: pen([[-0.34, -0.46], [-0.34, 0.46]], [[0.34, -0.46], [0.34, 0.46]], [[-0.34, 0], [0.34, 0]]),
  bolt: polygon([0.2, -0.74], [0.1, -0.14], [0.48, -0.14], [-0.2, 0.74], [-0.1, 0.14], [-0.48, 0.14]),
  infinity: stroke(
    0.19,
    curve(0, 360, (angle) => {
      const x = 0.68 * Math.cos(angle) / (1 + Math.sin(angle) ** 2);
      return [x, 1.2 * x * Math.sin(angle)];
    }),
  ),
  arrow: pen([[-0.52, 0], [0.52, 0]], [[0.1, -0.42], [0.52, 0], [0.1, 0.42]]),
  plus: stroke(0.26, [[-0.5, 0], [0.5, 0]], [[0, -0.5], [0, 0.5]]),
};

/** 0 to 9. */
export const DIGITS: readonly Shape[] = [
  pen([...arc([0, -0.2], 0.32, 180, 360), ...arc([0, 0.2], 0.32, 0, 180), [-0.32, -0.2]]),
  pen([[-0.22, -0.3], [0.08, -0.52], [0.08, 0.52]]),
  pen([...arc([0, -0.22], 0.3, 190, 400), [-0.3, 0.52], [0.32, 0.52]]),
  pen(arc([0, -0.27], 0.25, 205, 450), arc([0, 0.25], 0.27, 270, 520)),
  pen([[0.15, 0.52], [0.15, -0.52], [-0.42, 0.24], [0.36, 0.24]]),
  pen([[0.27, -0.52], [-0.21, -0.52], ...arc([-0.02, 0.19], 0.33, 230, 505)]),
  pen(SIX),
  pen([[-0.32, -0.48], [0.34, -0.48], [-0.1, 0.54]]),
  stroke(0.2, arc([0, -0.29], 0.24, 0, 360), arc([0, 0.25], 0.29, 0, 360)),
  pen(SIX.map(([x, y]) => [-x, -y])),
];
