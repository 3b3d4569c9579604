/** The distance from a point to a shape's edge, negative inside. One formula then gives smooth edges at every size. */
export type Shape = (x: number, y: number) => number;

/** `y` grows downwards. */
export type Point = readonly [x: number, y: number];

export function circle(radius: number, [cx, cy]: Point = [0, 0]): Shape {
  return (x, y) => Math.sqrt((x - cx) ** 2 + (y - cy) ** 2) - radius;
}

export function box([left, top]: Point, [right, bottom]: Point, rounding: number): Shape {
  return (x, y) => {
    const dx = Math.max(left - x, x - right) + rounding;
    const dy = Math.max(top - y, y - bottom) + rounding;
    return Math.sqrt(Math.max(dx, 0) ** 2 + Math.max(dy, 0) ** 2) + Math.min(Math.max(dx, dy), 0) - rounding;
  };
}

/** Lines through the points of each path, drawn with a round pen. */
export function stroke(width: number, ...paths: (readonly Point[])[]): Shape {
  const segments = paths.flatMap((path) => path.slice(1).map((to, i) => [...path[i], ...to]));
  return (x, y) => {
    let nearest = Infinity;
    for (const segment of segments) {
      const px = x - segment[0];
      const py = y - segment[1];
      const dx = segment[2] - segment[0];
      const dy = segment[3] - segment[1];
      const along = Math.max(0, Math.min(1, (px * dx + py * dy) / (dx * dx + dy * dy || 1)));
      nearest = Math.min(nearest, (px - along * dx) ** 2 + (py - along * dy) ** 2);
    }
    return Math.sqrt(nearest) - width / 2;
  };
}

export function polygon(...corners: Point[]): Shape {
  const edge = stroke(0, [...corners, corners[0]]);
  return (x, y) => {
    const crossings = corners.filter(([ax, ay], i) => {
      const [bx, by] = corners.at(i - 1)!;
      return ay > y !== by > y && x < ax + (y - ay) / (by - ay) * (bx - ax);
    });
    return crossings.length % 2 ? -edge(x, y) : edge(x, y);
  };
}

export function without(shape: Shape, hole: Shape): Shape {
  return (x, y) => Math.max(shape(x, y), -hole(x, y));
}

/** A shape scaled about the origin, and then moved. */
export function placed(shape: Shape, [cx, cy]: Point, scale: number): Shape {
  return (x, y) => shape((x - cx) / scale, (y - cy) / scale) * scale;
}

/** Points along a curve, for angles in degrees. */
export function curve(from: number, to: number, at: (radians: number) => Point): Point[] {
  const steps = Math.ceil(Math.abs(to - from) / 10);
  return Array.from({ length: steps + 1 }, (_, i) => at((from + (to - from) * i / steps) * Math.PI / 180));
}

/** Points along a circle: 0 degrees is to the right, and 90 is down. */
export function arc([cx, cy]: Point, radius: number, from: number, to: number): Point[] {
  return curve(from, to, (angle) => [cx + radius * Math.cos(angle), cy + radius * Math.sin(angle)]);
}
