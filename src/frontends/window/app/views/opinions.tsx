import { failedWith } from "../../../../base/program_failures.ts";
import type { VNode } from "preact";
import { count, excerpt } from "../../../../base/text.ts";
import type { Comparison } from "../../../../features/second_opinions/opinions.ts";
import type { ProjectRow } from "../../../../features/overview/projects.ts";
import { ActionButton } from "../actions/button.tsx";
import { discardOpinion, stopOpinion, takeOpinion } from "../actions/opinions.ts";
import { secondOpinion } from "../actions/work.ts";
import { aht, changes, useData } from "../api.ts";
import { Disc, Empty, Header, Pending, Problem, Select } from "../parts/basics.tsx";
import { Diff } from "../parts/diff.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { ProjectFilter } from "../parts/project_filter.tsx";
import { route, setParams } from "../route.ts";
import { asTitle, moment, shortPath } from "../words.ts";

type Run = Comparison["runs"][number];

const LOOK_EVERY_MS = 2000;
/** Beyond this many files, the diffs begin folded. */
const MOST_UNFOLDED = 8;
const CHIPS: Record<Run["state"], string> = {
  running: "working",
  done: "finished",
  failed: "waiting",
  stopped: "",
  interrupted: "waiting",
};

export function Opinions({ projects }: { projects: ProjectRow[] }): VNode {
  const { project, id } = route.use().params;
  const listed = useData(aht("second-opinion", { path: project, list: true }), { every: LOOK_EVERY_MS });
  const opinions = listed.data?.opinions ?? [];
  const chosen = opinions.find((opinion) => opinion.id === id) ?? opinions.at(0);
  return (
    <section class="column">
      <Header title="Second Opinions" topic="second-opinion">
        <ProjectFilter projects={projects} />
        {project && <ActionButton action={{ ...secondOpinion(project), subject: shortPath(project) }} label="Ask" />}
      </Header>
      <div class="page" tabIndex={0}>
        <Pending of={listed} />
        {listed.data && !chosen && (
          <Empty icon="two" title="No second opinion yet">
            <p>Give one task to two agents, each in its own copy of a project, and take the better result.</p>
          </Empty>
        )}
        {opinions.length > 1 && (
          <Select
            label="Task"
            value={chosen!.id}
            options={opinions.map(({ id, task, at }) => [id, `${excerpt(task, 70)} · ${moment(at)}`])}
            onPick={(id) => setParams({ id })}
          />
        )}
        {chosen && <Compared key={chosen.id} id={chosen.id} states={chosen.runs.map(({ state }) => state).join()} />}
      </div>
    </section>
  );
}

function Compared({ id, states }: { id: string; states: string }): VNode {
  const asked = useData(aht("second-opinion", { show: id, diff: true }), { round: [states, changes.use()] });
  const isRunning = states.includes("running");
  const { data } = asked;
  const paths = [...new Set(data?.runs.flatMap(({ changes }) => changes.map(({ path }) => path)))]
    .filter((path) => !path.endsWith("/")).sort();
  return (
    <>
      <div class="card row wraps">
        <span class="grow words">
          <strong>{data?.task}</strong>
          <small>{data && `${shortPath(data.project)} · ${moment(data.at)}`}</small>
        </span>
        <ActionButton action={isRunning ? stopOpinion(id) : discardOpinion(id)} />
      </div>
      <Pending of={asked} />
      {data && <div class="sides">{data.runs.map((run) => <Answer key={run.agent} {...{ id, run }} />)}</div>}
      {data && paths.map((path) => <File key={path} {...{ path, data }} isOpen={paths.length <= MOST_UNFOLDED} />)}
    </>
  );
}

function Answer({ id, run }: { id: string; run: Run }): VNode {
  const { agent, label, state, seconds, answer, error, changes, left_out } = run;
  const files = changes.filter(({ path }) => !path.endsWith("/")).length;
  const facts = [
    `${count(files, "file")} changed`,
    seconds !== undefined && `${seconds} s`,
    left_out.length > 0 && `${left_out.length} not compared`,
  ];
  return (
    <section class="card padded" aria-label={label}>
      <header>
        <Disc agent={agent} />
        <h2 class="grow cut">{label}</h2>
        <span class={`chip state ${CHIPS[state]}`}>{state === "running" ? "Working" : asTitle(state)}</span>
      </header>
      <div class="grow">
        {answer && <Markdown text={answer} />}
        {error && <Problem>{failedWith(`${label} ended with an error`, error)}</Problem>}
      </div>
      <footer>
        <small class="grow">{facts.filter(Boolean).join(" · ")}</small>
        <ActionButton action={takeOpinion(id, agent)} disabled={state === "running" || changes.length === 0} />
      </footer>
    </section>
  );
}

/** One file, with what each agent made of it. */
function File({ path, data, isOpen }: { path: string; data: Comparison; isOpen: boolean }): VNode {
  const isSame = data.same.includes(path);
  return (
    <details class="card compared" open={isOpen}>
      <summary>
        <code>{path}</code> {isSame && <span class="chip working">The same in both</span>}
        {data.different.includes(path) && <span class="chip waiting">They differ</span>}
      </summary>
      <div class={isSame ? "" : "sides"}>
        {data.runs.slice(0, isSame ? 1 : undefined).map(({ agent, label, changes }) => {
          const { change = "left it as it was", detail, diff } = changes.find((one) => one.path === path) ?? {};
          return (
            <div key={agent} role="group" aria-label={`${path} by ${isSame ? "both" : label}`}>
              <small>{isSame ? "Both" : label}: {detail ?? change}</small>
              {diff && <Diff text={diff.replace(/^--- .*\n\+\+\+ .*\n/, "")} path={path} />}
            </div>
          );
        })}
      </div>
    </details>
  );
}
