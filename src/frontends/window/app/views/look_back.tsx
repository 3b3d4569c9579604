import type { VNode } from "preact";
import { count } from "../../../../base/text.ts";
import { localTime, startOfDay } from "../../../../base/time.ts";
import type { Figures, Report } from "../../../../features/insight/report.ts";
import { ActionButton } from "../actions/button.tsx";
import { statementAction } from "../actions/look_back.ts";
import { aht, useData } from "../api.ts";
import { Disc, Header, type Option, Pending, Segments } from "../parts/basics.tsx";
import { Help } from "../parts/guide.tsx";
import { href, route, setParams } from "../route.ts";
import { compact, hours, labelOf, nameOf, since } from "../words.ts";

const PERIODS: Option[] = [["7", "7 days"], ["30", "30 days"], ["90", "90 days"]];
const GROUPS = [["project", "Project"], ["agent", "Agent"], ["model", "Model"], ["area", "Area"]] as const;
const MOST_BARS = 8;

interface Measure {
  label: string;
  of(figures: Figures): number;
  show(value: number): string;
}

const MEASURES: Record<string, Measure> = {
  time: { label: "Active time", of: ({ active_seconds }) => active_seconds ?? 0, show: hours },
  sessions: { label: "Sessions", of: ({ sessions }) => sessions, show: compact },
  output: { label: "Tokens written", of: ({ tokens }) => tokens.output, show: compact },
  input: { label: "Tokens read", of: ({ tokens: t }) => t.input + t.cache_read + t.cache_write, show: compact },
};

export function LookBack(): VNode {
  const { params: { days = "30", by: wanted, measure: chosen = "time" } } = route.use();
  const [by] = GROUPS.find(([name]) => name === wanted) ?? GROUPS[0];
  const dates = Array.from({ length: +days }, (_, i) => localTime(startOfDay(Date.now(), i + 1 - +days)).slice(0, 10));
  const daily = useData(aht("report", { by: "day", since: dates[0] }));
  const grouped = useData(daily.data && aht("report", { by, since: dates[0] })).data;
  const measure = MEASURES[chosen] ?? MEASURES.time, report = daily.data;
  return (
    <section class="column">
      <Header title="Look Back" topic="report">
        <Segments label="Period" options={PERIODS} value={days} onPick={(days) => setParams({ days })} />
        <ActionButton action={statementAction({ since: dates[0] })} />
      </Header>
      <div class="page">
        <Pending of={daily} />
        {report && (
          <>
            <div class="card chart">
              <div class="figures">
                {Object.entries(MEASURES).map(([name, { label, of, show }]) => (
                  <button
                    type="button"
                    key={name}
                    aria-pressed={name === chosen}
                    onClick={() => setParams({ measure: name })}
                  >
                    <small>{label}</small>
                    <strong>{show(of(report.totals))}</strong>
                  </button>
                ))}
              </div>
              <Columns {...{ report, dates, measure }} />
            </div>
            <div class="halves">
              <section class="card padded">
                <header>
                  <h2 class="grow">Breakdown</h2>
                  <Segments label="Group by" options={GROUPS} value={by} onPick={(by) => setParams({ by })} />
                </header>
                {grouped && (
                  <Bars
                    report={grouped}
                    measure={measure}
                  />
                )}
              </section>
              <LooseEnds days={days} />
            </div>
          </>
        )}
      </div>
    </section>
  );
}

function Columns({ report, dates, measure }: { report: Report; dates: string[]; measure: Measure }): VNode {
  const byDay = new Map(report.rows.map((row) => [row.name, measure.of(row)])), top = Math.max(0, ...byDay.values());
  const day = (date: string) => new Date(`${date}T12:00`).toLocaleDateString("en", { month: "short", day: "numeric" });
  return (
    <figure role="img" aria-label={`${measure.label} by day, at most ${measure.show(top)}`}>
      <small>{measure.show(top)}</small>
      <div class="columns">
        {dates.map((date) => {
          const value = byDay.get(date) ?? 0;
          return (
            <div key={date} title={`${day(date)}: ${measure.show(value)}`}>
              <i style={{ height: `${100 * value / (top || 1)}%` }} />
            </div>
          );
        })}
      </div>
      <div class="axis">{[0, dates.length >> 1, -1].map((i) => <small key={i}>{day(dates.at(i)!)}</small>)}</div>
    </figure>
  );
}

function Bars({ report: { rows, by }, measure: { of, show } }: { report: Report; measure: Measure }): VNode {
  const sorted = rows.toSorted((a, b) => of(b) - of(a)),
    named = by === "project" ? nameOf : by === "agent" ? labelOf : String;
  return (
    <div class="bars">
      {sorted.slice(0, MOST_BARS).map((row) => (
        <div key={row.name}>
          <span class="cut">{row.name ? named(row.name) : "Other"}</span>
          <span>
            <i style={{ width: `${100 * of(row) / (of(sorted[0]) || 1)}%` }} />
          </span>
          <small>{show(of(row))}</small>
        </div>
      ))}
      {rows.length > MOST_BARS && <small>and {rows.length - MOST_BARS} more</small>}
      {rows.length === 0 && <p class="muted">No session in this time. Try a longer one.</p>}
    </div>
  );
}

function LooseEnds({ days }: { days: string }): VNode {
  const asked = useData(aht("loose-ends", { days: Number(days) }));
  return (
    <section class="card padded">
      <header>
        <h2>Loose Ends</h2>
        <Help topic="loose-ends" on="Loose Ends" />
      </header>
      <Pending of={asked} />
      {asked.data?.projects.length === 0 && <p class="muted">Nothing was left half done.</p>}
      {asked.data?.projects.map(({ project, agent, session, last_activity, uncommitted, todos, question }) => (
        <a class="hit" key={project} href={href("search", { project, open: session })}>
          <span class="heading">
            <Disc agent={agent} />
            <strong class="grow cut">{nameOf(project)}</strong>
            {!!uncommitted && <span class="chip">{uncommitted} uncommitted</span>}
            {todos.length > 0 && <span class="chip">{count(todos.length, "to-do")}</span>}
            <small>{since(last_activity)}</small>
          </span>
          <p>{question ?? todos[0]?.text}</p>
        </a>
      ))}
    </section>
  );
}
