import type { Settings } from "../../base/settings.ts";
import { excerpt, shellWord } from "../../base/text.ts";
import { duration } from "../../features/insight/active_time.ts";
import { allTokens, type Figures, type Report, type Row } from "../../features/insight/report.ts";
import { type Block, group, lines, paragraph, pathText, table, toned } from "../contract/blocks.ts";

const BAR = 16;
const EIGHTHS = " ▏▎▍▌▋▊▉";
const TITLE_LENGTH = 32;
const HEADINGS = ["sessions", "active", "input", "output", "cache read", "cache write", "cost"];

export function tableOf(report: Report, shortId: (id: string) => string): Block {
  const { by, rows, totals, first_day, last_day } = report;
  const size = measureOf(report);
  const most = rows.reduce((most, row) => Math.max(most, size(row)), 0) || 1;
  const cells = [HEADINGS, ...[...rows, totals].map(cellsOf)];
  const widths = HEADINGS.map((_, i) => cells.reduce((width, row) => Math.max(width, row[i].length), 0));
  const aligned = cells.map((row) => row.map((cell, i) => cell.padStart(widths[i])));
  const labelsOf = (row: Row) =>
    by === "session"
      ? [shortId(row.name!), excerpt(row.title ?? "(untitled)", TITLE_LENGTH)]
      : [pathText(row.name ?? `(no ${by})`), toned("good", bar(size(row) / most))];
  return group(
    paragraph(toned("strong", first_day === last_day ? first_day : `${first_day} to ${last_day}`)),
    table([
      [by === "week" ? "week from" : by, "", ...aligned[0]].map((cell) => toned("muted", cell)),
      ...rows.map((row, i) => [...labelsOf(row), ...aligned[i + 1]]),
      ["total", "", ...aligned.at(-1)!].map((cell) => toned("strong", cell)),
    ]),
  );
}

export function costNotes({ totals: { cost, unpriced_models } }: Report, prices: Settings["model_prices"]): Block {
  const meaning = cost !== null && toned("muted", "Cost is the API price, not what a subscription costs.");
  if (unpriced_models.length === 0) return paragraph(meaning);
  // The line replaces the whole setting, so it repeats the prices that are set.
  const example = `model_prices=${JSON.stringify({ ...prices, [unpriced_models[0]]: { input: 3, output: 15 } })}`;
  return lines([
    meaning,
    `No price is known for ${unpriced_models.join(", ")}${cost === null ? "" : ", so a cost with + is too low"}.`,
    `Give one, in dollars for a million tokens: aht config --set ${shellWord(example)}`,
  ]);
}

/** What the bars show. */
function measureOf({ by, totals }: Report): (row: Figures) => number {
  if (by === "model") return totals.cost ? ({ cost }) => cost ?? 0 : allTokens;
  return totals.active_seconds ? ({ active_seconds }) => active_seconds : allTokens;
}

function cellsOf(figures: Figures): string[] {
  const { sessions, active_seconds, tokens } = figures;
  return [`${sessions}`, duration(active_seconds), ...Object.values(tokens).map(short), dollars(figures)];
}

function dollars({ cost, unpriced_models }: Figures): string {
  if (cost === null) return unpriced_models.length > 0 ? "no price" : "–";
  const amount = cost > 0 && cost < 0.005 ? "<$0.01" : `$${cost.toFixed(2).replace(/\B(?=(\d{3})+\.)/g, ",")}`;
  return unpriced_models.length > 0 ? `${amount}+` : amount;
}

function bar(share: number): string {
  const eighths = Math.ceil(share * BAR * 8);
  return ("█".repeat(eighths >> 3) + EIGHTHS[eighths & 7]).trimEnd();
}

/** `950`, `1.2k`, `34M`. */
function short(tokens: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, tokens * 1.0005)) / 3));
  const value = tokens / 1000 ** power;
  return value.toFixed(power > 0 && value < 9.95 ? 1 : 0) + ["", "k", "M", "B", "T"][power];
}
