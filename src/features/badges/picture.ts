import type { Rgb } from "../../agents/contract/look.ts";
import type { Shape } from "./shapes.ts";

/** A square picture, clear at first. Shapes are given in a square from 0 to 1, whatever its size. */
export class Picture {
  /** Red, green, blue and alpha for each pixel, row by row from the top. The colours are not premultiplied. */
  readonly rgba: Uint8ClampedArray;

  constructor(readonly size: number) {
    this.rgba = new Uint8ClampedArray(size * size * 4);
  }

  /** Paints a shape over what is there. */
  paint(shape: Shape, color: Rgb, opacity = 1): this {
    const { size, rgba } = this;
    for (let row = 0; row < size; row++) {
      for (let column = 0; column < size; column++) {
        const pixelsAway = shape((column + 0.5) / size, (row + 0.5) / size) * size;
        if (pixelsAway >= 0.5) {
          column += Math.floor(pixelsAway - 0.5);
          continue;
        }
        const at = (row * size + column) * 4;
        const over = Math.min(1, 0.5 - pixelsAway) * opacity;
        const under = rgba[at + 3] / 255 * (1 - over);
        for (let i = 0; i < 3; i++) rgba[at + i] = (color[i] * over + rgba[at + i] * under) / (over + under);
        rgba[at + 3] = (over + under) * 255;
      }
    }
    return this;
  }
}

export async function asPng({ size, rgba }: Picture): Promise<Uint8Array> {
  return (await import("fast-png")).encode({ width: size, height: size, data: rgba });
}

/** A Windows icon that holds each picture, of at most 256 pixels, as a PNG. */
export async function asIco(pictures: readonly Picture[]): Promise<Uint8Array> {
  const images = await Promise.all(pictures.map(asPng));
  let offset = 6 + 16 * images.length;
  const ico = new Uint8Array(images.reduce((sum, { length }) => sum + length, offset));
  const view = new DataView(ico.buffer);
  ico.set([0, 0, 1, 0, images.length, 0]);
  for (const [i, image] of images.entries()) {
    const entry = 6 + 16 * i;
    const side = pictures[i].size % 256;
    ico.set([side, side, 0, 0, 1, 0, 32, 0], entry);
    view.setUint32(entry + 8, image.length, true);
    view.setUint32(entry + 12, offset, true);
    ico.set(image, offset);
    offset += image.length;
  }
  return ico;
}
