import type { ComponentChildren, VNode } from "preact";
import type { Step } from "../../../calls/protocol.ts";
import { about, type Asked } from "../api.ts";
import { inPlainWords, RAW_OUTPUT } from "../wording/sentences.ts";
import { asTitle, labelOf } from "../words.ts";
import { Glyph } from "./glyph.tsx";
import { Help } from "./guide.tsx";
import { Icon, type IconName } from "./icon.tsx";

type Parent = { children?: ComponentChildren };

export function Header(
  { title, topic, note, children }: { title: string; topic: string; note?: string } & Parent,
): VNode {
  return (
    <header class="header">
      <h1>{title}</h1>
      <Help topic={topic} on={title} />
      <span class="muted grow">{note}</span>
      {children}
    </header>
  );
}

export function Empty({ icon, title, children }: { icon: IconName; title: string } & Parent): VNode {
  return (
    <div class="empty">
      <Icon name={icon} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Problem({ children }: Parent): VNode {
  return <div class="problem" role="alert">{typeof children === "string" ? <Plain text={children} /> : children}</div>;
}

export function Note({ text }: { text: string }): VNode {
  return (
    <div class="notice">
      <Plain text={text} />
    </div>
  );
}

/** A sentence of a command in the window's words, with what another program said under Details. */
export function Plain({ text }: { text: string }): VNode {
  return (
    <div>
      <p>{inPlainWords(text, about.home) || text}</p>
      <Details lines={text.match(RAW_OUTPUT) ? [text] : []} />
    </div>
  );
}

export function Details({ lines }: { lines: string[] }): VNode | null {
  return lines.length === 0 ? null : (
    <details class="technical">
      <summary>Details</summary>
      <pre>{lines.join("\n").trim()}</pre>
    </details>
  );
}

export function Working({ step, what = "Looking" }: { step?: Step; what?: string }): VNode {
  return (
    <label class="working">
      {step?.what ?? what}…{step ? <progress max={100} value={step.percent} /> : <progress />}
    </label>
  );
}

/** What stands in for an answer that has not come. */
export function Pending({ of: { error, data, step, current } }: { of: Asked<unknown> }): VNode | null {
  return error ? <Problem>{error}</Problem> : !data && !current ? <Working step={step} /> : null;
}

/** An agent's sign on its colour, as on a folder's badge. */
export function Disc({ agent }: { agent: string }): VNode {
  const label = labelOf(agent);
  const look = about.agents.find(({ name }) => name === agent)?.look;
  const color = `rgb(${look?.color.join(" ") ?? "128 128 128"})`;
  return (
    <span class="disc" style={{ "--agent": color }} role="img" aria-label={label} title={label}>
      {look && <Glyph sign={look.sign} />}
    </span>
  );
}

export function State({ state }: { state: string }): VNode {
  return <span class={`chip state ${state}`}>{state === "unknown" ? "Open" : asTitle(state)}</span>;
}

export type Option = readonly [value: string, label: string];

interface Choice {
  label: string;
  options: readonly Option[];
  value?: string;
  onPick(value: string): void;
}

/** The options, and the value if it is not among them, so that it never passes for another. */
export function including(options: Option[], value = "", label = value): Option[] {
  return value === "" || options.some(([one]) => one === value) ? options : [...options, [value, label]];
}

export function Select({ label, options, value = "", onPick }: Choice): VNode {
  return (
    <select aria-label={label} value={value} onChange={(event) => onPick(event.currentTarget.value)}>
      {options.map(([value, label]) => <option key={value} value={value}>{label}</option>)}
    </select>
  );
}

export function Segments({ label, options, value, onPick }: Choice): VNode {
  return (
    <div class="segments" role="group" aria-label={label}>
      {options.map(([one, label]) => (
        <button
          type="button"
          key={one}
          aria-pressed={one === value}
          onClick={() => onPick(one)}
        >
          {label}
        </button>
      ))}
    </div>
  );
}

/** The index that an arrow key leads to in a list, or undefined for any other key. */
export function stepped(event: KeyboardEvent, index: number, length: number): number | undefined {
  const by = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
  if (!by || length === 0) return;
  event.preventDefault();
  return Math.max(0, Math.min(length - 1, index + by));
}

/** A `ref` for the chosen one in a list. */
export const keepInView = (element: Element | null): void => void element?.scrollIntoView({ block: "nearest" });

/** A `ref` for the field that a view is about. */
export const takeFocus = (element: HTMLElement | null): void => void queueMicrotask(() => element?.focus());
