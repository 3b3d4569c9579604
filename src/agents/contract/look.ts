export type Rgb = readonly [red: number, green: number, blue: number];

export type Sign =
  | "asterisk"
  | "ring"
  | "diamond"
  | "square"
  | "bar"
  | "triangle"
  | "moon"
  | "gate"
  | "omega"
  | "q"
  | "h"
  | "bolt";

/** How an agent is shown where there is no room for its name: a white sign on a colour. No two are alike. */
export interface Look {
  color: Rgb;
  sign: Sign;
}
