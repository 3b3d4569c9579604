import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { Board, BoardRow } from "../../../../features/live/board.ts";
import type { ProjectRow } from "../../../../features/overview/projects.ts";
import { openAction } from "../actions/action.ts";
import { ActionButton } from "../actions/button.tsx";
import { endingOfError } from "../actions/ending.tsx";
import { attachAction } from "../actions/machines.ts";
import { checkup, closeSession, goToTab, restart, restoreWorkspace, saveWorkspace } from "../actions/sessions.ts";
import { switchSession } from "../actions/work.ts";
import { aht, type Asked, call, useData } from "../api.ts";
import { Disc, Empty, Header, Note, Pending, State } from "../parts/basics.tsx";
import { Icon } from "../parts/icon.tsx";
import { labelOf, moment, projectNamer, since } from "../words.ts";

const CORNER = { width: 340, height: 420 };

const isLocal = ({ machine }: BoardRow) => machine === "local";
const keyOf = ({ machine, agent, session, pid }: BoardRow) => [machine, agent, session, pid].join();
const titleOf = ({ title, agent }: BoardRow) => title ?? labelOf(agent);

/** The sessions that were seen at work. One that is idle counts as finished until the user goes to it. */
const worked = new Set<string>();

function noteWork(rows: BoardRow[]): void {
  for (const row of rows) if (row.state === "working") worked.add(keyOf(row));
}

const stateOf = (row: BoardRow): string => row.state === "idle" && worked.has(keyOf(row)) ? "finished" : row.state;

export function useLocalBoard(wanted = true): Asked<Board> {
  const asked = useData(wanted && aht("board", { local: true }), { every: 1500 });
  noteWork(asked.data?.sessions ?? []);
  return asked;
}

/** Other machines are slow to answer, so they are asked less often and hold nothing up. */
function useBoard(local: Asked<Board>) {
  const all = useData(aht("board", {}), { every: 10_000 }).data;
  const rows = [...local.data?.sessions ?? [], ...all?.sessions.filter((row) => !isLocal(row)) ?? []];
  noteWork(rows);
  return { rows, unreachable: all?.unreachable ?? [] };
}

/** A tab that comes to the front needs no dialog. */
async function goToTabOf(row: BoardRow): Promise<void> {
  worked.delete(keyOf(row));
  const action = goToTab(`${row.pid ?? row.session}`);
  const ending = await call(action.course({}).run!, {}).catch(endingOfError);
  if (ending.outcome !== "done") openAction.set({ ...action, ending });
}

export function Sessions({ local, projects }: { local: Asked<Board>; projects: ProjectRow[] }): VNode {
  const { rows, unreachable } = useBoard(local);
  const nameOf = projectNamer(projects);
  return (
    <section class="column">
      <Header title="Sessions" topic="board" note={local.data && `${rows.length} open`}>
        <span class="actions">
          <button
            type="button"
            class="plain"
            onClick={() => open("#corner", "corner", `width=${CORNER.width},height=${CORNER.height}`)}
          >
            Compact View
          </button>
          <ActionButton action={checkup} kind="plain" />
          <ActionButton action={saveWorkspace} />
          <ActionButton action={restoreWorkspace} />
        </span>
      </Header>
      <div class="page">
        <Pending of={local} />
        {unreachable.map(({ machine, error }) => <Note key={machine} text={error} />)}
        {local.data && rows.length === 0 && (
          <Empty icon="pulse" title="No session is open">
            <p>Start an agent anywhere and it shows here. After a restart, Restore Workspace brings your tabs back.</p>
          </Empty>
        )}
        {[...Map.groupBy(rows, ({ machine }) => machine)].map(([machine, rows]) => (
          <section key={machine}>
            <h2 class="label">{isLocal(rows[0]) ? "This computer" : machine}</h2>
            <div class="card">
              {rows.map((row) => (
                <Row key={keyOf(row)} row={row} limit={limitOf(row, projects)} folder={nameOf(row.project ?? "")} />
              ))}
            </div>
          </section>
        ))}
      </div>
    </section>
  );
}

type Shown = { row: BoardRow; limit?: ProjectRow["limit"] };

function limitOf(row: BoardRow, projects: ProjectRow[]): Shown["limit"] {
  if (!isLocal(row) || row.state === "working") return undefined;
  return projects.find(({ limit }) => limit?.session === row.session && limit.agent === row.agent)?.limit;
}

function RowState({ row, limit }: Shown): VNode {
  return limit ? <span class="chip state waiting">At its limit</span> : <State state={stateOf(row)} />;
}

function Row({ row, limit, folder }: Shown & { folder: string }): VNode {
  const { agent, waiting_for, pid, project_here, machine } = row;
  const title = titleOf(row);
  const detail = limit?.until ? `resets ${moment(limit.until)}` : waiting_for;
  return (
    <div class="row wraps">
      <Disc agent={agent} />
      <span class="grow two-lines">
        <strong>{title}</strong>
        <small>
          {[folder, labelOf(agent), row.since && since(row.since), detail].filter(Boolean).join(" · ")}
        </small>
      </span>
      <RowState {...{ row, limit }} />
      <span class="actions">
        {limit && <ActionButton action={switchSession({ ...limit, title })} kind="plain" />}
        {isLocal(row) && pid && <ActionButton action={restart(pid, title)} kind="plain" />}
        {isLocal(row) && pid && <ActionButton action={closeSession(pid, title)} kind="plain" />}
        {isLocal(row) && (
          <button
            type="button"
            onClick={() => goToTabOf(row)}
          >
            <Icon name="terminal" />
            Go to Tab
          </button>
        )}
        {project_here && <ActionButton action={attachAction(project_here, machine)} />}
      </span>
    </div>
  );
}

/** For a corner of the screen. A session that has finished stays marked until it is clicked. */
export function Corner(): VNode {
  const local = useLocalBoard(), { rows } = useBoard(local);
  const projects = useData(aht("projects", {}), { every: 10_000 }).data?.projects ?? [];
  const nameOf = projectNamer(projects);
  function pick(row: BoardRow) {
    worked.delete(keyOf(row));
    if (isLocal(row)) goToTabOf(row);
    else if (row.project_here) openAction.set(attachAction(row.project_here, row.machine));
  }
  useEffect(() => {
    resizeTo(CORNER.width, CORNER.height);
    moveTo(screen.availWidth - CORNER.width, 0);
  }, []);
  return (
    <main class="corner">
      <h1 class="label">Sessions</h1>
      <Pending of={local} />
      {local.data && rows.length === 0 && <p class="muted">No session is open.</p>}
      {rows.map((row) => (
        <button type="button" class="row plain" key={keyOf(row)} onClick={() => pick(row)}>
          <Disc agent={row.agent} />
          <span class="grow two-lines">
            <strong>{nameOf(row.project ?? "")}{!isLocal(row) && ` @ ${row.machine}`}</strong>
            <small>{titleOf(row)}</small>
          </span>
          <RowState row={row} limit={limitOf(row, projects)} />
        </button>
      ))}
    </main>
  );
}
