export type Rgb = readonly [red: number, green: number, blue: number];

export type Sign =
  | "asterisk"
  | "ring"
  | "diamond"
  | "square"
  | "bar"
  | "triangle"
  | "moon"
  | "pi"
  | "omega"
  | "q"
  | "h"
  | "bolt";

/** How an agent is shown where there is no room for its name: a white sign on a colour. */
interface Look {
  color: Rgb;
  sign: Sign;
}

/** One table for all agents, because each look is chosen to be told from the others, by sign as well as by colour. */
export const LOOKS: ReadonlyMap<string, Look> = new Map([
  ["claude", { color: [217, 119, 87], sign: "asterisk" }],
  ["codex", { color: [16, 163, 127], sign: "ring" }],
  ["gemini", { color: [66, 133, 244], sign: "diamond" }],
  ["opencode", { color: [249, 115, 22], sign: "square" }],
  ["copilot", { color: [110, 64, 201], sign: "bar" }],
  ["cursor", { color: [26, 26, 26], sign: "triangle" }],
  ["kimi-code", { color: [30, 41, 110], sign: "moon" }],
  ["kimi", { color: [124, 58, 237], sign: "moon" }],
  ["pi", { color: [14, 116, 144], sign: "pi" }],
  ["omp", { color: [219, 39, 119], sign: "omega" }],
  ["qwen", { color: [162, 28, 175], sign: "q" }],
  ["hermes", { color: [176, 124, 8], sign: "h" }],
  ["aethon", { color: [185, 28, 28], sign: "bolt" }],
]);
