import type { Report, Row } from "./report.ts";

const FIGURES = [
  "sessions",
  "active_seconds",
  "input",
  "output",
  "cache_read",
  "cache_write",
  "cost",
  "unpriced_models",
];
const OF_A_SESSION = ["agent", "project", "title"] as const;
/** A spreadsheet runs a cell that starts like a formula. In some languages it also starts a cell at a semicolon. */
const FORMULA = /(?<=^|[;\t\r\n])(?=[ "]*[=+\-@＝＋－＠])|^(?=[\t\r])/g;
/** It would make a number, a date or a truth value of these. */
const NOT_TEXT = /^(?=[$(]?\.?\d[\d.,:/ eE+%)-]*$|(?:true|false)$)/i;
// deno-lint-ignore no-control-regex
const CONTROL = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/g;

function textCell(value: string | null | undefined): string {
  const text = (value ?? "").replace(CONTROL, "\uFFFD").replace(FORMULA, "'").replace(NOT_TEXT, "'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** A line for each row. An empty cost is one that is not known. */
export function reportAsCsv({ by, rows }: Report): string {
  const isDate = by === "day" || by === "week" || by === "month";
  const extra = by === "session" ? OF_A_SESSION : [];
  const cellsOf = (row: Row) => [
    isDate ? row.name : textCell(row.name),
    row.sessions,
    row.active_seconds,
    ...Object.values(row.tokens),
    row.cost?.toFixed(6),
    textCell(row.unpriced_models.join(", ")),
    ...extra.map((field) => textCell(row[field])),
  ];
  return [[by, ...FIGURES, ...extra], ...rows.map(cellsOf)].map((cells) => `${cells.join()}\n`).join("");
}
