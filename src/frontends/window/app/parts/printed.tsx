import type { VNode } from "preact";

const STYLES: Record<string, string> = { 1: "bold", 2: "muted", 31: "red", 32: "green", 33: "yellow" };
const MOST_LINES = 4000;

/** What a command says in a terminal, without its advice to run it again, for which there is a button. */
export function Printed({ text }: { text: string }): VNode {
  const lines = text.replace(/^Nothing (changed|was changed)\b.*--apply.*$/gm, "").trimEnd().split("\n");
  const isDiff = lines.some((line) => line.includes("@@ -")), left = lines.length - MOST_LINES;
  return (
    <pre class="printed">
      {lines.slice(0, MOST_LINES).map((line, i) => <Line key={i} line={line} isDiff={isDiff} />)}
      {left > 0 && `… ${left} more lines, which the same command shows in a terminal.`}
    </pre>
  );
}

function Line({ line, isDiff }: { line: string; isDiff: boolean }): VNode {
  // deno-lint-ignore no-control-regex
  const parts = line.split(/\x1b\[(\d+)m/), sign = isDiff && parts.find((part, i) => i % 2 === 0 && part)?.[0];
  return (
    <span class={`line ${sign === "+" ? "added" : sign === "-" ? "removed" : ""}`}>
      {parts.map((part, i) => i % 2 === 0 && part && <span key={i} class={STYLES[parts[i - 1]]}>{part}</span>)}
      {"\n"}
    </span>
  );
}
