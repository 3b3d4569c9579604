import type { VNode } from "preact";
import type { Figures } from "../../../../../features/insight/report.ts";
import { ActionButton } from "../../actions/button.tsx";
import { statementAction } from "../../actions/look_back.ts";
import { aht, useData } from "../../api.ts";
import { dateOf, type Days } from "../../days.ts";
import { Header, Note, Pending } from "../../parts/basics.tsx";
import { lastDays, PeriodPicker } from "../../parts/period.tsx";
import { href, route, setParams } from "../../route.ts";
import { Breakdown } from "./breakdown.tsx";
import { Calendar, Columns } from "./charts.tsx";
import { LooseEnds } from "./loose_ends.tsx";
import { figureOf, type Measure, MEASURES } from "./measures.ts";

const USUAL_DAYS = 30;

/** Stands in the address for no first day, since an address without one means the usual days. */
const EVER = "ever";

export function LookBack(): VNode {
  const { since = lastDays(USUAL_DAYS).since, until, measure: chosen = "time" } = route.use().params;
  const days: Days = { since: since === EVER ? undefined : since, until };
  const isInOrder = !days.since || !until || days.since <= until;
  const asked = useData(isInOrder && aht("report", { by: "day", ...days }), { inTurn: true });
  const daily = asked.data;
  const measure = MEASURES[chosen] ?? MEASURES.time;
  const last = until ?? dateOf(Date.now());
  const drawn = { since: [days.since ?? daily?.first_day ?? last, last].sort()[0], until: last };
  return (
    <section class="column">
      <Header title="Look Back" topic="report">
        <PeriodPicker days={days} onPick={({ since = EVER, until }) => setParams({ since, until })} />
        <ActionButton action={statementAction(days)} />
      </Header>
      <div class="page" aria-busy={!asked.current}>
        <Pending of={asked} />
        {daily && (
          <>
            {daily.notes.map((note) => <Note key={note} text={note} />)}
            <div class="card chart">
              <Totals totals={daily.totals} chosen={measure} />
              <Columns days={drawn} {...{ measure, daily }} />
              {measure === MEASURES.cost && <CostNote unpriced={daily.totals.unpriced_models} />}
            </div>
            <div class="halves">
              <Breakdown {...{ days, measure }} />
              <LooseEnds from={drawn.since} />
            </div>
            <Calendar days={drawn} measure={measure} />
          </>
        )}
      </div>
    </section>
  );
}

function Totals({ totals, chosen }: { totals: Figures; chosen: Measure }): VNode {
  return (
    <div class="figures">
      {Object.entries(MEASURES).map(([name, measure]) => (
        <button
          type="button"
          key={name}
          aria-pressed={measure === chosen}
          onClick={() => setParams({ measure: name })}
        >
          <small>{measure.label}</small>
          <strong>{figureOf(measure, totals)}</strong>
        </button>
      ))}
    </div>
  );
}

function CostNote({ unpriced }: { unpriced: string[] }): VNode {
  return (
    <p class="muted">
      This is the API's price, not what a subscription costs. {unpriced.length > 0 && (
        <>
          Left out for lack of a price: {unpriced.join(", ")}.{" "}
          <a href={href("settings", { find: "model_prices" })}>Add prices</a>
        </>
      )}
    </p>
  );
}
