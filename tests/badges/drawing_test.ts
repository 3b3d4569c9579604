import assert from "node:assert/strict";
import { decode } from "fast-png";
import { AGENTS } from "../../src/agents/mod.ts";
import { agentDisc, AWAY, discsFor, GIT, NO_HISTORY, paintDisc } from "../../src/features/badges/drawing.ts";
import { asIco, asPng, Picture } from "../../src/features/badges/picture.ts";
import { pixelsOf } from "./support.ts";

const NAMES = AGENTS.map(({ name }) => name);
const drawDisc = (disc, size) => paintDisc(new Picture(size), disc, [0.5, 0.5], 1);

Deno.test("every agent has a disc of its own colour, with a sign, in a white ring", async () => {
  const discs = [...NAMES.map(agentDisc), NO_HISTORY, AWAY, GIT];
  assert.equal(new Set(discs.map(({ color }) => color.join())).size, discs.length);
  for (const disc of discs) {
    const picture = drawDisc(disc, 48), png = await asPng(picture), plain = drawDisc({ ...disc, sign: () => 1 }, 48);
    const pixel = (x, y) => [...picture.rgba.slice((y * 48 + x) * 4).slice(0, 4)];
    assert.deepEqual([pixel(0, 0)[3], pixel(2, 24), pixel(24, 5)], [0, [255, 255, 255, 255], [...disc.color, 255]]);
    assert.ok(pixelsOf(await asPng(plain), disc.color) - pixelsOf(png, disc.color) > 150, disc.name);
  }
});

Deno.test("up to three agents are shown side by side, more as a count, and none as the infinity sign", () => {
  assert.deepEqual([0, 3, 4, 13].map((n) => discsFor(NAMES.slice(0, n)).map(({ name }) => name).join(" ")), [
    "agent-aht",
    "agent-claude agent-codex agent-gemini",
    "agents-4",
    "agents-9",
  ]);
});

Deno.test("an icon file lists each size, and where its picture is", async () => {
  const ico = await asIco([16, 256].map((size) => drawDisc(GIT, size))), view = new DataView(ico.buffer);
  assert.deepEqual([...ico.slice(0, 6)], [0, 0, 1, 0, 2, 0]);
  const sizes = [6, 22].map((entry) => {
    const start = view.getUint32(entry + 12, true);
    return [ico[entry], decode(ico.slice(start, start + view.getUint32(entry + 8, true))).width];
  });
  assert.deepEqual(sizes, [[16, 16], [0, 256]]);
});
