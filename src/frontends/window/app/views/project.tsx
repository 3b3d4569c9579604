import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { byteSize, count } from "../../../../base/text.ts";
import type { ProjectRow } from "../../../../features/overview/projects.ts";
import { openAction } from "../actions/action.ts";
import { ActionButton } from "../actions/button.tsx";
import { projectActions } from "../actions/project.ts";
import { aht, useData } from "../api.ts";
import { Disc, Pending, State } from "../parts/basics.tsx";
import { href, route, setParams } from "../route.ts";
import { nameOf, shortPath, since } from "../words.ts";

export function Chips({ project }: { project: ProjectRow }): VNode {
  const { open, exists, moved_to, away_remote, mirror, mirror_status, limit, waiting } = project;
  return (
    <span class="chips">
      {open && <State state={open} />}
      {limit && <span class="chip waiting">At its limit</span>}
      {!exists && <span class="chip waiting">{moved_to ? "Moved" : "Missing"}</span>}
      {waiting > 0 && <span class="chip">Relink waits</span>}
      {away_remote ? <span class="chip away">On {away_remote}</span> : mirror && (
        mirror_status === "ok"
          ? <span class="chip" title={`Kept on ${mirror}`}>In sync</span>
          : <span class="chip waiting" title={mirror_status ?? "Not sent yet"}>Not in sync</span>
      )}
    </span>
  );
}

export function Project({ project }: { project: ProjectRow }): VNode {
  const { real_path: path, sessions, bytes, last_activity } = project;
  const recent = useData(sessions > 0 && aht("sessions", { project: path, limit: 3 }), {
    round: last_activity,
    delay: 120,
  });
  const groups = projectActions(project), main = project.exists ? groups[0][1].splice(0, 2) : [];
  // A link or a folder's menu can ask for a dialog. That only shows a plan.
  const { id, action: wanted } = route.use().params;
  useEffect(() => {
    if (!wanted || id !== project.uuid) return;
    openAction.set(
      groups.flatMap(([, actions]) => actions).find(({ topic }) => topic === wanted),
    );
    setParams({ action: undefined });
  }, [id, wanted, project.uuid]);
  return (
    <aside class="detail" aria-label="Selected project">
      <h2>{nameOf(path)}</h2>
      <p class="muted path">{shortPath(path)}</p>
      <p class="muted">{count(sessions, "session")} · {byteSize(bytes)} · {since(last_activity)}</p>
      <div class="pair">
        {main.map((action, i) => <ActionButton key={action.title} action={action} kind={i === 0 ? "primary" : ""} />)}
      </div>
      {groups.filter(([, actions]) => actions.length > 0).map(([group, actions]) => (
        <section key={group}>
          <h3>{group}</h3>
          <div class="pair">
            {actions.map((action) => <ActionButton key={action.title} action={action} kind="plain" />)}
          </div>
        </section>
      ))}
      {sessions > 0 && (
        <section>
          <h3>
            Latest sessions <a href={href("search", { project: path })}>All</a>
          </h3>
          <Pending of={recent} />
          {recent.data?.sessions.map(({ agent, session, title, updated }) => (
            <a key={session} class="recent" href={href("search", { project: path, open: session })}>
              <Disc agent={agent} />
              <span class="grow cut">{title ?? "Untitled"}</span>
              <small>{since(updated)}</small>
            </a>
          ))}
        </section>
      )}
    </aside>
  );
}
