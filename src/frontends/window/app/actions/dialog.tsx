import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../../../base/errors.ts";
import type { ConfigView } from "../../../../features/settings/config.ts";
import type { Answer, Step } from "../../protocol.ts";
import { has, line, refresh, run, useAnswer, useData } from "../api.ts";
import { Problem, Working } from "../parts/basics.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { Help } from "../parts/guide.tsx";
import { Icon } from "../parts/icon.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { Printed } from "../parts/printed.tsx";
import { href } from "../route.ts";
import { Shared } from "../shared.ts";
import { asTitle } from "../words.ts";
import { type Action, openAction, type Values } from "./action.ts";
import { Input } from "./input.tsx";

export function ActionButton(
  { action, kind = "", label }: { action: Action; kind?: string; label?: string },
): VNode | null {
  if (!has(action.command)) return null;
  return (
    // With the key, a button that has the focus or the pointer never turns into another action.
    <button type="button" key={action.title} class={kind} title={action.about} onClick={() => openAction.set(action)}>
      <Icon name={action.icon} />
      {label ?? action.title}
    </button>
  );
}

type Outcome = { running?: true; step?: Step; answer?: Answer<{ opened?: boolean } | null>; error?: string };

const endedUnseen = new Shared<{ action: Action; outcome: Outcome }[]>([]);

/** Work that has ended after its dialog was closed. A click shows how. */
export function Ended(): VNode {
  const all = endedUnseen.use();
  function show(one: (typeof all)[number]) {
    endedUnseen.set(all.filter((other) => other !== one));
    openAction.set(Object.assign({ outcome: one.outcome }, one.action));
  }
  return (
    <div class="ended" role="status">
      {all.map((one, i) => (
        <button
          type="button"
          key={i}
          class={one.outcome.answer?.exit === 0 ? "primary" : "danger"}
          onClick={() => show(one)}
        >
          {one.action.title} {one.outcome.answer?.exit === 0 ? "is done" : "did not go through"}
        </button>
      ))}
    </div>
  );
}

/** Shows what an action would do, and does it only on a click that came after that. */
export function ActionDialog({ action }: { action: Action & { outcome?: Outcome } }): VNode {
  const { title, fields = [], needs } = action, close = () => openAction.set(undefined);
  const [values, setValues] = useState<Values>(() =>
    Object.fromEntries(fields.map(({ name, initial, options }) => [name, initial ?? options?.[0]?.[0] ?? ""]))
  );
  const [typed, setTyped] = useState(false), [outcome, setOutcome] = useState(action.outcome);
  const [round, setRound] = useState(0);
  const config = useData<ConfigView>(needs !== undefined && line("config")),
    off = config.data?.effective[needs!] === false;
  const filled = fields.every(({ name, required }) => !required || values[name].trim());
  const { look, plan, apply, verb = title, markdown } = action.course(values);
  const seen = useAnswer<never>(filled && !outcome && look, { delay: typed ? 350 : 0, round, inTurn: true });
  const ready = filled && !off && config.current && seen.current && !seen.error && !seen.answer?.exit;
  const page = seen.answer && seen.current && markdown?.(seen.answer), done = outcome?.answer?.exit === 0;

  async function agree() {
    setOutcome({ running: true });
    const outcome: Outcome = await run<{ opened?: boolean }>(apply!, (step) => setOutcome({ running: true, step }))
      .then((answer) => ({ answer }), (error) => ({ error: messageOf(error) }));
    if (openAction.value === action) setOutcome(outcome);
    else endedUnseen.set([...endedUnseen.value, { action, outcome }]);
    refresh();
  }

  const set = (name: string, value: string, byTyping = false) => {
    setTyped(byTyping);
    setValues((values) => ({ ...values, [name]: value }));
  };
  return (
    <Dialog label={title} onClose={close}>
      <header>
        <span class="tile">
          <Icon name={action.icon} />
        </span>
        <div class="grow">
          <h2>
            {title} <span class="muted">{action.subject}</span>
          </h2>
          <p class="muted">{action.about}</p>
        </div>
      </header>
      <div class="body" tabIndex={0} autofocus={fields.length === 0}>
        {!outcome
          ? (
            <>
              {off && (
                <p class="notice">
                  This spends tokens, so it is off until you turn on{" "}
                  <a href={href("settings", { find: needs })} onClick={close}>{asTitle(needs!)}</a> in Settings.
                </p>
              )}
              <div class="form">
                {fields.map((field, i) => <Input key={field.name} first={i === 0} {...{ field, values, set }} />)}
              </div>
              {filled && plan && <p class="plan">{plan}</p>}
              {filled && look && !seen.current && <Working step={seen.step} />}
              {seen.current && seen.error && <Problem>{seen.error}</Problem>}
              {page ? <Markdown text={page} /> : seen.answer && <Printed text={seen.answer.text} />}
            </>
          )
          : outcome.running
          ? <Working step={outcome.step} what="Working" />
          : (
            <>
              {outcome.answer?.data?.opened === false
                ? <p class="notice">One step is left to you.</p>
                : done
                ? (
                  <p class="done" role="status">
                    <Icon name="check" />Done
                  </p>
                )
                : <Problem>{outcome.error ?? "This did not go through."}</Problem>}
              {outcome.answer && <Printed text={outcome.answer.text} />}
            </>
          )}
      </div>
      <footer>
        <Help topic={action.topic ?? action.command} on={title} />
        <span class="muted grow">{apply && !outcome && "Nothing has changed yet."}</span>
        {seen.current && (seen.error || !!seen.answer?.exit) && (
          <button
            type="button"
            onClick={() => setRound(round + 1)}
          >
            Look Again
          </button>
        )}
        {page && !outcome && <button type="button" onClick={() => navigator.clipboard.writeText(page)}>Copy</button>}
        {outcome && !outcome.running && !done && (
          <button type="button" onClick={() => setOutcome(undefined)}>Back</button>
        )}
        <button type="button" onClick={close}>
          {outcome?.running ? "Go On in the Background" : apply && !outcome ? "Cancel" : "Close"}
        </button>
        {apply && !outcome && (
          // The second half of a double click is no agreement.
          <button
            type="button"
            class={action.danger ? "danger" : "primary"}
            disabled={!ready}
            onClick={({ detail }) => detail < 2 && agree()}
          >
            {verb}
          </button>
        )}
      </footer>
    </Dialog>
  );
}
