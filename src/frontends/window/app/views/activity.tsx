import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Operation } from "../../../../projects/operations.ts";
import { rollBackOf } from "../actions/action.ts";
import { ActionButton } from "../actions/button.tsx";
import { about, aht, changes, useData } from "../api.ts";
import { dateOf, dayName } from "../days.ts";
import { Empty, Header, Pending } from "../parts/basics.tsx";
import { FIRST_PAGE, ListEnd, nearEnd } from "../parts/paging.tsx";
import { inPlainWords } from "../wording/sentences.ts";
import { PLACES } from "./settings/places.ts";

function titleOf({ id, kind, title, settings }: Operation, all: Operation[]): string {
  if (kind === "rollback") {
    const undone = all.find(({ rolled_back_by }) => rolled_back_by === id);
    return `Rollback of: ${undone ? titleOf(undone, []) : "an earlier change"}`;
  }
  const labels = PLACES.filter((place) => settings?.some(({ name }) => name === place.name)).map(({ label }) => label);
  return labels.length > 0 ? `Settings: ${labels.join("; ")}` : inPlainWords(title, about.home) || title;
}

/** What aht has changed, the latest first. */
export function Activity(): VNode {
  const [limit, setLimit] = useState(FIRST_PAGE);
  const asked = useData(aht("operations", { limit }), { round: changes.use(), inTurn: true });
  const operations = asked.data?.operations ?? [];
  const more = operations.length >= limit ? () => setLimit(2 * limit) : undefined;
  const days = Map.groupBy(operations, ({ at }) => dateOf(at * 1000));
  return (
    <section class="column">
      <Header title="Activity" topic="operations" note="What aht has changed" />
      <div class="page" tabIndex={0} onScroll={more && nearEnd(more)}>
        <Pending of={asked} />
        {asked.data && operations.length === 0 && (
          <Empty icon="clock" title="aht has changed nothing yet">
            <p>Every relink, restore and change of a setting shows here, and most can be rolled back.</p>
          </Empty>
        )}
        {[...days].map(([day, own]) => (
          <section key={day}>
            <h2 class="label">{day === dateOf(Date.now()) ? "Today" : dayName(day)}</h2>
            <div class="card">{own.map((one) => <Entry key={one.id} of={one} title={titleOf(one, operations)} />)}</div>
          </section>
        ))}
      </div>
      {more && <ListEnd says={`The latest ${operations.length}`} more={more} />}
    </section>
  );
}

function Entry({ of: operation, title }: { of: Operation; title: string }): VNode {
  const { at, rolled_back_by, irreversible } = operation;
  return (
    <div class="row wraps operation">
      <small class="time">{new Date(at * 1000).toLocaleTimeString(undefined, { timeStyle: "short" })}</small>
      <span class={`grow words${rolled_back_by ? " muted" : ""}`}>{title}</span>
      {rolled_back_by
        ? <span class="chip">Rolled back</span>
        : irreversible !== undefined
        ? <small title={inPlainWords(irreversible, about.home)}>Cannot be rolled back</small>
        : <ActionButton action={rollBackOf(operation.id)} />}
    </div>
  );
}
