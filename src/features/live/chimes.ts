import { join } from "node:path";
import { BadInput } from "../../base/errors.ts";
import { stat, writeAtomic } from "../../base/files.ts";
import { didYouMean } from "../../base/text.ts";
import { expandPath } from "../../base/typed_path.ts";
import { playSound, systemSound } from "../../platform/sounds.ts";
import type { Context } from "../../projects/context.ts";

/** Semitones above A4, the seconds from one note to the next, and the seconds in which a note fades to a third. */
type Tune = { notes: number[]; step: number; fade: number };

const TUNES = new Map<string, Tune>(Object.entries({
  bloom: { notes: [3, 7, 10, 15], step: 0.09, fade: 0.25 },
  doorbell: { notes: [7, 3], step: 0.32, fade: 0.3 },
  ebb: { notes: [5, 0, -4], step: 0.2, fade: 0.25 },
  drop: { notes: [19], step: 0, fade: 0.12 },
  knock: { notes: [-12, -12], step: 0.14, fade: 0.04 },
}));

const RATE = 22_050;
const HEADER = 44;
const ATTACK_SECONDS = 0.005;
const PEAK = 0.8 * 0x7fff;
/** Overtones as multiples of the pitch, each with its strength. Higher ones fade sooner, as a bell's do. */
const OVERTONES = [[1, 1], [2, 0.3], [3.01, 0.1]];

/** A tune as a WAV file, with a volume from 0 to 1. */
function synthesise({ notes, step, fade }: Tune, volume: number): Uint8Array {
  const wave = new Float32Array(Math.ceil(((notes.length - 1) * step + 6 * fade) * RATE));
  notes.forEach((note, n) => {
    const start = Math.round(n * step * RATE);
    const turn = 2 * Math.PI * 440 * 2 ** (note / 12);
    for (let i = start; i < wave.length; i++) {
      const t = (i - start) / RATE;
      const attack = Math.min(1, t / ATTACK_SECONDS);
      for (const [times, strength] of OVERTONES) {
        wave[i] += attack * strength * Math.exp(-t * times / fade) * Math.sin(turn * times * t);
      }
    }
  });
  const bytes = new Uint8Array(HEADER + 2 * wave.length);
  const view = new DataView(bytes.buffer);
  bytes.set(new TextEncoder().encode(`RIFF....WAVEfmt ${".".repeat(20)}data`));
  // Sizes, then plain samples in one channel, the rates, and two bytes for a sample of 16 bits.
  const fields = {
    4: bytes.length - 8,
    16: 16,
    40: 2 * wave.length,
    20: 0x10001,
    24: RATE,
    28: 2 * RATE,
    32: 0x100002,
  };
  for (const [at, value] of Object.entries(fields)) view.setUint32(Number(at), value, true);
  const scale = volume * PEAK / wave.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  wave.forEach((value, i) => view.setInt16(HEADER + 2 * i, value * scale, true));
  return bytes;
}

/** Plays a built-in tune, a system sound or a file. Throws Failure. */
export async function playChime(context: Context, sound: string): Promise<void> {
  const percent = Math.round(Math.min(100, context.settings.chime_volume));
  if (percent === 0) return;
  const file = chimeFile(context, sound);
  if (file) return await playSound(context, file, percent / 100);
  // The volume is in the file, since not every player can set it.
  const name = sound.toLowerCase();
  const path = join(context.dataFolder, "cache", "chimes", `${name}-${percent}.wav`);
  if (!stat(path)) writeAtomic(path, synthesise(TUNES.get(name)!, percent / 100), { durable: false });
  await playSound(context, path, 1);
}

/** The file of a chime, or undefined for a built-in tune. Throws BadInput if it is neither. */
export function chimeFile(context: Context, sound: string): string | undefined {
  if (TUNES.has(sound.toLowerCase())) return undefined;
  const file = systemSound(context, sound) ?? expandPath(sound, { ...context, cwd: context.home });
  if (stat(file)?.isFile) return file;
  const names = [...TUNES.keys()];
  throw new BadInput(
    `The chime ${sound} is no file, no system sound and none of ${names.join(", ")}.${didYouMean(sound, names)}`,
  );
}
