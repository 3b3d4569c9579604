import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Board, BoardRow } from "../../../../features/live/board.ts";
import { openAction } from "../actions/action.ts";
import { ActionButton } from "../actions/button.tsx";
import { endingOfError } from "../actions/ending.tsx";
import { checkup, goToTab, restart, restoreWorkspace } from "../actions/general.ts";
import { attachAction } from "../actions/machines.ts";
import { aht, type Asked, call, useData } from "../api.ts";
import { Disc, Empty, Header, Pending, State } from "../parts/basics.tsx";
import { Icon } from "../parts/icon.tsx";
import { labelOf, nameOf, since } from "../words.ts";

const CORNER = { width: 340, height: 420 };

const isLocal = ({ machine }: BoardRow) => machine === "local";
const keyOf = ({ machine, agent, session, pid }: BoardRow) => [machine, agent, session, pid].join();
const titleOf = ({ title, agent }: BoardRow) => title ?? labelOf(agent);

export function useLocalBoard(wanted = true): Asked<Board> {
  return useData(wanted && aht("board", { local: true }), { every: 1500 });
}

/** Other machines are slow to answer, so they are asked less often and hold nothing up. */
function useBoard(local: Asked<Board>) {
  const all = useData(aht("board", {}), { every: 10_000 }).data;
  const rows = [...local.data?.sessions ?? [], ...all?.sessions.filter((row) => !isLocal(row)) ?? []];
  return { rows, unreachable: all?.unreachable ?? [] };
}

/** A tab that comes to the front needs no dialog. */
async function goToTabOf(row: BoardRow): Promise<void> {
  const action = goToTab(`${row.pid ?? row.session}`);
  const ending = await call(action.course({}).run!, {}).catch(endingOfError);
  if (ending.outcome !== "done") openAction.set({ ...action, ending });
}

export function Sessions({ local }: { local: Asked<Board> }): VNode {
  const { rows, unreachable } = useBoard(local);
  return (
    <section class="column">
      <Header title="Sessions" topic="board" note={local.data && `${rows.length} open`}>
        <button
          type="button"
          class="plain"
          onClick={() => open("#corner", "corner", `width=${CORNER.width},height=${CORNER.height}`)}
        >
          Compact View
        </button>
        <ActionButton action={checkup} />
        <ActionButton action={restoreWorkspace} />
      </Header>
      <div class="page">
        <Pending of={local} />
        {unreachable.map(({ machine, error }) => (
          <p class="notice" key={machine}>{machine} cannot be reached: {error}</p>
        ))}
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
                <div class="row" key={keyOf(row)}>
                  <Disc agent={row.agent} />
                  <span class="grow two-lines">
                    <strong>{titleOf(row)}</strong>
                    <small>
                      {[nameOf(row.project ?? ""), labelOf(row.agent), row.waiting_for].filter(Boolean).join(" · ")}
                    </small>
                  </span>
                  <State state={row.state} />
                  <small class="when">{row.since && since(row.since)}</small>
                  {isLocal(row) && row.pid && <ActionButton action={restart(row.pid, titleOf(row))} kind="plain" />}
                  {isLocal(row) && (
                    <button type="button" onClick={() => goToTabOf(row)}>
                      <Icon name="terminal" />
                      Go to Tab
                    </button>
                  )}
                  {row.project_here && <ActionButton action={attachAction(row.project_here, row.machine)} />}
                </div>
              ))}
            </div>
          </section>
        ))}
      </div>
    </section>
  );
}

/** For a corner of the screen. A session that has finished stays marked until it is clicked. */
export function Corner(): VNode {
  const local = useLocalBoard(), { rows } = useBoard(local);
  const worked = useRef(new Set<string>()).current;
  for (const row of rows) if (row.state === "working") worked.add(keyOf(row));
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
          <State state={row.state === "idle" && worked.has(keyOf(row)) ? "finished" : row.state} />
        </button>
      ))}
    </main>
  );
}
