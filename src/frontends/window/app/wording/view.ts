import { type Block, blocksOf, type Span } from "../../../../commands/contract/blocks.ts";
import { choiceLabel } from "../views/settings/places.ts";
import { RAW_OUTPUT, reword, type Setting, textOf, withoutIds, withTildes } from "./sentences.ts";

/** What someone may come looking for: a command, a flag, an id, or a path. */
const TECHNICAL = /\baht \S+|--\S+|[\w-]*[\d/\\][\w/\\-]*/g;

export interface WindowView {
  blocks: Block[];
  /** Each line that lost an id, advice or a program's output, as the terminal has it. */
  details: string[];
}

/** A command's view as the window shows it. Why something cannot be done comes first. */
export function viewForWindow(blocks: Block[], setting: Setting): WindowView {
  const details = new Set<string>();

  /** `isProse` is false for the cells of a table, which hold data. */
  function lineOf(spans: Span[], isProse: boolean): Span[] {
    const own = spans.filter(({ only }) => only !== "terminal");
    return reword(own, { ...setting, isData: !isProse }).map((span) => {
      if (span.look === "quote") return span;
      const text = withTildes(span.isPath ? withoutIds(span.text) : span.text, setting.home);
      return { ...span, text };
    });
  }

  function noteLoss(before: Span[][], after: Span[][]) {
    const whole = withTildes(before.map(terminalText).join("  "), setting.home).trim();
    const kept = after.map(terminalText).join("  ");
    const sought = [...whole.match(TECHNICAL) ?? [], ...whole.match(RAW_OUTPUT) ?? []];
    if (sought.some((words) => !kept.includes(words))) details.add(whole);
  }

  function rowOf(cells: Span[][], isProse = false): Span[][] {
    const row = cells.map((spans) => lineOf(spans, isProse));
    noteLoss(cells, row);
    return row;
  }

  function blockOf(block: Block): Block[] {
    switch (block.type) {
      case "text": {
        // A failure is never left without its reason.
        if (block.notice === "bad" && block.lines.every((line) => lineOf(line, true).length === 0)) return [block];
        return [{
          ...block,
          lines: block.lines.flatMap((line) => rowOf([line], true)).filter((line) => line.length > 0),
        }];
      }
      case "table": {
        const rows = block.rows.map((row) => rowOf(withChoiceLabels(row))).filter((row) =>
          row.some((spans) => spans.length > 0)
        );
        return [{ ...block, title: block.title && rowOf([block.title])[0], rows }];
      }
      case "group":
        if (block.only !== "terminal") return [{ ...block, blocks: blocksOf(block.blocks.flatMap(blockOf)) }];
        for (const line of block.blocks.flatMap(terminalLines)) details.add(withTildes(line, setting.home));
        return [];
      default:
        return [block];
    }
  }

  const isBad = (block: Block) => Number(block.type === "text" && block.notice === "bad");
  return { blocks: blocksOf(blocks.flatMap(blockOf)).sort((a, b) => isBad(b) - isBad(a)), details: [...details] };
}

/** A row about a setting gives its values as its field does. */
function withChoiceLabels(row: Span[][]): Span[][] {
  const setting = row[0]?.[0]?.setting;
  if (!setting) return row;
  return row.map((spans) =>
    spans.map((span) => {
      const label = choiceLabel(setting, span.text);
      return label ? { text: label } : span;
    })
  );
}

function terminalText(spans: Span[]): string {
  return textOf(spans.filter(({ only }) => only !== "window"));
}

function terminalLines(block: Block): string[] {
  if (block.type === "text") return block.lines.map(terminalText);
  if (block.type === "table") return block.rows.map((row) => row.map(terminalText).join("  "));
  if (block.type === "group") return block.blocks.flatMap(terminalLines);
  return block.type === "code" ? [block.text] : [];
}
