import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Invocation, Reply, Step } from "../../../calls/protocol.ts";
import { call, refresh } from "../api.ts";
import { Working } from "../parts/basics.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { Icon } from "../parts/icon.tsx";
import { type Action, closeAction, type Ending, openAction, rollBackOf } from "./action.ts";
import { Asking } from "./asking.tsx";
import { ActionButton } from "./button.tsx";
import { Body, Drawn, Footer } from "./dialog_parts.tsx";
import { endedUnseen, endingOfError, OutcomeBanner } from "./ending.tsx";
import { firstEntries } from "./form.ts";

type Stage =
  | { is: "asking"; planChanged?: boolean }
  | { is: "running"; step?: Step }
  | { is: "ended"; ending: Ending };

/** Shows what an action would do, and does just that on a click that came after it. */
export function ActionDialog({ action }: { action: Action }): VNode {
  const [entries, setEntries] = useState(() => firstEntries(action.fields ?? {}));
  const [stage, setStage] = useState<Stage>(action.ending ? { is: "ended", ending: action.ending } : { is: "asking" });

  async function agree(origin: Invocation, planId: string | undefined) {
    setStage({ is: "running" });
    const reply: Ending & Pick<Reply, "plan"> = await call(
      origin,
      { planId },
      (step) => setStage({ is: "running", step }),
    ).catch(endingOfError);
    const ending = { ...reply, origin };
    if (openAction.value === action) {
      setStage(ending.plan ? { is: "asking", planChanged: true } : { is: "ended", ending });
    } else if (!action.isExpected?.(ending.data)) endedUnseen.set([...endedUnseen.value, { ...action, ending }]);
    refresh();
  }

  return (
    <Dialog label={action.title} onClose={closeAction}>
      <header>
        <span class={action.danger ? "tile is-danger" : "tile"}>
          <Icon name={action.icon} />
        </span>
        <div class="grow">
          <h2>
            {action.title} <span class="muted">{action.subject}</span>
          </h2>
          {action.about && <p class="muted">{action.about}</p>}
        </div>
      </header>
      {action.flow && <Steps {...action.flow} hasEnded={stage.is === "ended"} />}
      {stage.is === "asking" && <Asking {...{ action, entries, setEntries, agree }} planChanged={stage.planChanged} />}
      {stage.is === "running" && <Running action={action} step={stage.step} />}
      {stage.is === "ended" && (
        <Ended
          action={action}
          ending={stage.ending}
          onBack={() => setStage({ is: "asking" })}
        />
      )}
    </Dialog>
  );
}

function Steps({ steps, asking, ended, hasEnded }: NonNullable<Action["flow"]> & { hasEnded: boolean }): VNode {
  const at = hasEnded ? ended : asking;
  return (
    <ol class="flow" aria-label="Steps">
      {steps.map((name, i) => <li key={name} aria-current={i === at ? "step" : undefined}>{name}</li>)}
    </ol>
  );
}

function Running({ action, step }: { action: Action; step?: Step }): VNode {
  return (
    <>
      <Body takesFocus>
        <Working step={step} what="Working" />
      </Body>
      <Footer action={action}>
        <button type="button" onClick={closeAction}>Go On in the Background</button>
      </Footer>
    </>
  );
}

function Ended({ action, ending, onBack }: { action: Action; ending: Ending; onBack(): void }): VNode {
  const { outcome = "done", operation, data, origin } = ending;
  const next = data === undefined ? undefined : action.next?.(data);
  return (
    <>
      <Body takesFocus onEnter={() => openAction.set(next)}>
        <OutcomeBanner outcome={outcome} />
        <Drawn action={action} reply={ending} origin={origin} />
      </Body>
      <Footer action={action}>
        {(outcome === "refused" || outcome === "failed") && <button type="button" onClick={onBack}>Back</button>}
        {operation?.reversible && <ActionButton action={rollBackOf(operation.id, action.subject)} />}
        <button type="button" onClick={closeAction}>Close</button>
        {next && <ActionButton action={next} kind="primary next" />}
      </Footer>
    </>
  );
}
