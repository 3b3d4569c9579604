import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { DataFrom } from "../../../../commands/catalog.ts";
import type { ProjectRow } from "../../../../features/overview/projects.ts";
import { ActionButton } from "../actions/button.tsx";
import {
  addMachine,
  attachAction,
  changeAddress,
  makeDefault,
  nightShifts,
  reclaimAction,
  releaseAction,
  removeMachine,
} from "../actions/machines.ts";
import { aht, changes, useData } from "../api.ts";
import { Empty, Header, Pending, Plain } from "../parts/basics.tsx";
import { Icon } from "../parts/icon.tsx";
import { nameOf, shortPath } from "../words.ts";
import { Chips } from "./project.tsx";

type Remote = DataFrom<"remote", { action: "list" }>["remotes"][number];

export function Machines({ projects }: { projects: ProjectRow[] }): VNode {
  const round = changes.use(), asked = useData(aht("remote", {}), { round });
  const known = useData(aht("remote", { action: "discover" }), { round });
  const offered = known.data?.machines.filter(({ added }) => !added) ?? [];
  return (
    <section class="column">
      <Header title="Machines" topic="remote">
        <ActionButton action={nightShifts} kind="plain" />
        <ActionButton action={addMachine()} />
      </Header>
      <div class="page">
        <Pending of={asked} />
        {asked.data?.remotes.length === 0 && (
          <Empty icon="machine" title="Let another machine carry on">
            <p>
              Add one that you can reach with ssh. Then hand a project over, close the laptop, and take it back later.
            </p>
          </Empty>
        )}
        {asked.data?.remotes.map((remote) => <Machine key={remote.name} {...{ remote, projects }} />)}
        {offered.length > 0 && (
          <section>
            <h2 class="label">Known to ssh or Tailscale</h2>
            <div class="card">
              {offered.map(({ name, ssh }) => (
                <div class="row" key={name}>
                  <strong>{name}</strong>
                  <small class="grow">{ssh !== name && ssh}</small>
                  <ActionButton action={addMachine(name, ssh)} label="Add" />
                </div>
              ))}
            </div>
          </section>
        )}
      </div>
    </section>
  );
}

function Machine({ remote, projects }: { remote: Remote; projects: ProjectRow[] }): VNode {
  const { name, ssh } = remote, [round, setRound] = useState(0);
  const checked = useData(round > 0 && aht("remote", { action: "check", name }), { round });
  return (
    <section class="card" aria-label={name}>
      <div class="row wraps">
        <span class="tile">
          <Icon name="machine" />
        </span>
        <span class="grow two-lines">
          <h2>{name}</h2>
          <small>{ssh}</small>
        </span>
        {remote.default ? <span class="chip">Default</span> : <ActionButton action={makeDefault(name)} kind="plain" />}
        <span class="actions">
          <ActionButton action={changeAddress(name, ssh)} kind="plain" />
          <ActionButton action={removeMachine(name)} kind="plain" />
          <button type="button" disabled={!checked.current} onClick={() => setRound(round + 1)}>Check</button>
        </span>
      </div>
      {round > 0 && <Pending of={checked} />}
      {checked.data?.machines[0].checks.map(({ check, ok, optional, detail, fix }) => (
        <div class="row slim" key={check}>
          <span class={`chip ${ok ? "working" : optional ? "" : "waiting"}`}>
            {ok ? "Ready" : optional ? "Optional" : "Missing"}
          </span>
          <strong>{check}</strong>
          <div class="muted grow words">
            <Plain text={detail} />
            {fix && <code>{fix}</code>}
          </div>
        </div>
      ))}
      {projects.filter(({ away_remote, mirror }) => (away_remote ?? mirror) === name).map((project) => (
        <div class="row wraps" key={project.uuid}>
          <span class="grow two-lines">
            <strong>{nameOf(project.real_path)}</strong>
            <small>{shortPath(project.real_path)}</small>
          </span>
          <Chips project={project} />
          <span class="actions">
            {project.away_remote && <ActionButton action={releaseAction(project.real_path, name)} kind="plain" />}
            {project.away_remote && <ActionButton action={attachAction(project.real_path, name)} kind="plain" />}
            {project.away_remote && <ActionButton action={reclaimAction(project.real_path)} />}
          </span>
        </div>
      ))}
    </section>
  );
}
