import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { count } from "../../../../base/text.ts";
import type { RevocableSecret } from "../../../../features/insight/secrets/revoking.ts";
import type { Role } from "../../../../features/ledger/roles.ts";
import type { ProjectRow } from "../../../../features/overview/projects.ts";
import { ActionButton } from "../actions/button.tsx";
import { removeSecret } from "../actions/removal.ts";
import { aht, changes, useData } from "../api.ts";
import { Disc, Empty, Header, Note, Pending } from "../parts/basics.tsx";
import { Icon } from "../parts/icon.tsx";
import { ProjectFilter } from "../parts/project_filter.tsx";
import { route } from "../route.ts";
import { asTitle, labelOf, moment, shortPath } from "../words.ts";
import { readerHref } from "./reader/reader.tsx";

const FIRST_SESSIONS = 3;

const WHERE: Partial<Record<Role, string>> = {
  prompt: "in a prompt",
  answer: "in an answer",
  command: "in a command",
  output: "in a command's output",
  edit: "in an edit",
};

/** The keys and passwords in the history of all projects, or of one. */
export function Secrets({ projects }: { projects: ProjectRow[] }): VNode {
  const { project } = route.use().params;
  const asked = useData(aht("secrets", { path: project }), { round: changes.use(), inTurn: true });
  const { secrets = [], left_in_copies: left = [], private_sessions: unseen = 0, notes = [] } = asked.data ?? {};
  return (
    <section class="column">
      <Header title="Secrets" topic="secrets" note={asked.data && `${secrets.length} found`}>
        <ProjectFilter projects={projects} />
      </Header>
      <div class="page">
        <Pending of={asked} />
        {notes.map((note) => <Note key={note} text={note} />)}
        {unseen > 0 && <p class="notice">Not looked through: {count(unseen, "session")} of private projects.</p>}
        {left.map(({ fingerprint, kind }) => (
          <div class="card row" key={fingerprint}>
            <p class="grow">The {kind} that you removed from the agents' records is still in aht's own copies.</p>
            <ActionButton action={removeSecret(fingerprint, kind)} />
          </div>
        ))}
        {asked.data && secrets.length + left.length === 0 && (
          <Empty icon="key" title="Nothing looks like a key">
            <p>
              aht has looked through every {unseen > 0 && "other "}session{" "}
              {project ? "of this project" : "of every agent"}.
            </p>
          </Empty>
        )}
        {secrets.length > 0 && (
          <p class="plan">
            A model has seen each of these. Revoke every one that is real, and then remove it: removing alone does not
            make it safe.
          </p>
        )}
        {secrets.map((secret) => <Secret key={secret.fingerprint} of={secret} />)}
      </div>
    </section>
  );
}

function Secret({ of: secret }: { of: RevocableSecret }): VNode {
  const { fingerprint, kind, ending, revoke_at, first, sessions } = secret;
  const [showsAll, setShowsAll] = useState(false);
  const label = /^(npm|[^a-z])/.test(kind) ? kind : asTitle(kind);
  const name = ending ? `${label} ending in ${ending}` : `${label} of ${moment(first)}`;
  return (
    <section class="card" aria-label={name}>
      <div class="row wraps">
        <span class="tile">
          <Icon name="key" />
        </span>
        <span class="grow two-lines">
          <h2>
            {label} {ending && (
              <span class="muted">
                ending in <code>{ending}</code>
              </span>
            )}
          </h2>
          <small>In {count(sessions.length, "session")} · first seen {moment(first)}</small>
        </span>
        <span class="actions">
          {revoke_at && (
            <a class="button" href={revoke_at} target="_blank" rel="noreferrer" title={revoke_at}>Revoke It ↗</a>
          )}
          <ActionButton action={removeSecret(fingerprint, name)} />
        </span>
      </div>
      {sessions.slice(0, showsAll ? undefined : FIRST_SESSIONS).map(({ agent, session, project, roles, last }) => (
        <a class="row slim" key={agent + session} href={readerHref({ agent, session, find: `"masked ${kind}"` })}>
          <Disc agent={agent} />
          <span class="grow two-lines">
            <span>{shortPath(project)}</span>
            <small>{[labelOf(agent), WHERE[roles[0]], moment(last)].filter(Boolean).join(" · ")}</small>
          </span>
        </a>
      ))}
      {!showsAll && sessions.length > FIRST_SESSIONS && (
        <div class="row slim">
          <button type="button" class="plain" onClick={() => setShowsAll(true)}>Show All {sessions.length}</button>
        </div>
      )}
    </section>
  );
}
