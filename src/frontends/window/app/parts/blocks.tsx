// Draws a command's view.
import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import { type Block, type NextStep, notice, type Span } from "../../../../commands/contract/blocks.ts";
import type { Invocation } from "../../../calls/protocol.ts";
import { closeAction, stepAction } from "../actions/action.ts";
import { ActionButton } from "../actions/button.tsx";
import { about } from "../api.ts";
import { href } from "../route.ts";
import { viewForWindow } from "../wording/view.ts";
import { Details } from "./basics.tsx";
import { Copy } from "./code.tsx";
import { Diff } from "./diff.tsx";
import { useFirst } from "./first.tsx";
import { Icon } from "./icon.tsx";
import { Markdown } from "./markdown.tsx";
import { Spans } from "./spans.tsx";

/** `origin` is what they answer, so that advice in them can be followed with a click. */
export function Blocks({ blocks, origin }: { blocks: Block[]; origin?: Invocation }): VNode {
  const view = useMemo(() => viewForWindow(blocks, { home: about.home, origin }), [blocks, JSON.stringify(origin)]);
  return (
    <div class="blocks">
      {view.blocks.map((block, i) => <OneBlock key={i} block={block} />)}
      <Details lines={view.details} />
    </div>
  );
}

export const isNotice = (block: Block): boolean => block.type === "text" && block.notice !== undefined;

export function errorBlock(message: string): Block {
  return notice("bad", message.split("\n"));
}

function OneBlock({ block }: { block: Block }): VNode {
  switch (block.type) {
    case "text": {
      const paragraph = <Paragraph lines={block.lines} />;
      return block.notice ? <Notice tone={block.notice}>{paragraph}</Notice> : paragraph;
    }
    case "table":
      return <Table title={block.title} rows={block.rows} />;
    case "diff":
      return <Diff text={block.text} />;
    case "markdown":
      return (
        <div class="document">
          <Copy text={block.text} />
          <Markdown text={block.text} />
        </div>
      );
    case "code":
      return (
        <div class="code">
          <pre class="grow">{block.text}</pre>
          <Copy text={block.text} />
        </div>
      );
    case "steps":
      return (
        <div class="steps">
          {block.steps.map((step, i) => <StepButton key={i} step={step} />)}
        </div>
      );
    case "group":
      return <div class="blocks group">{block.blocks.map((part, i) => <OneBlock key={i} block={part} />)}</div>;
  }
}

function StepButton({ step }: { step: NextStep }): VNode {
  if (step.command !== "orphans") return <ActionButton action={stepAction(step)} />;
  return <a class="button" href={href("tidy")} onClick={closeAction}>{step.label}</a>;
}

export function Notice({ tone, children }: { tone: "warning" | "bad"; children: ComponentChildren }): VNode {
  return (
    <div class={`remark is-${tone}`} role={tone === "bad" ? "alert" : undefined}>
      <Icon name={tone === "bad" ? "barred" : "alert"} />
      {children}
    </div>
  );
}

function Paragraph({ lines }: { lines: Span[][] }): VNode {
  const [shown, more] = useFirst(lines);
  return (
    <div class="lines">
      {shown.map((spans, i) => (
        <p key={i}>
          <Spans spans={spans} />
        </p>
      ))}
      {more}
    </div>
  );
}

function Table({ title, rows }: { title?: Span[]; rows: Span[][][] }): VNode {
  const [shown, more] = useFirst(rows);
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  return (
    <div class="table">
      {title && (
        <h3>
          <Spans spans={title} />
        </h3>
      )}
      {rows.length > 0 && (
        <table>
          <tbody>
            {shown.map((row, i) => (
              <tr key={i} class={row[0]?.length === 0 && rows[0][0]?.length > 0 ? "continued" : undefined}>
                {row.map((spans, column) => (
                  <td key={column} colSpan={column === row.length - 1 ? width - column : 1}>
                    {spans.length > 0 && (
                      <div>
                        <Spans spans={spans} />
                      </div>
                    )}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {more}
    </div>
  );
}
