import type { VNode } from "preact";
import type { Question } from "../../../../../features/offsite/questions.ts";
import type { StoreStatus } from "../../../../../features/offsite/status.ts";
import { ActionButton } from "../../actions/button.tsx";
import {
  addStore,
  changePassphrase,
  fetchPlainCopy,
  keepDeleted,
  removeStore,
  retireComputer,
  syncStore,
  verifyStore,
} from "../../actions/offsite.ts";
import { deleteSession, removeSecret } from "../../actions/removal.ts";
import { aht, changes, useData } from "../../api.ts";
import { Note, Pending, Problem } from "../../parts/basics.tsx";
import { Icon } from "../../parts/icon.tsx";
import { labelOf, moment, secondsOf, shortPath } from "../../words.ts";
import { readerHref } from "../reader/reader.tsx";

export function Offsite(): VNode {
  const asked = useData(aht("offsite", {}), { round: changes.use() });
  const { stores = [], questions = [], problem } = asked.data ?? {};
  return (
    <section class="stack" aria-label="Off-site">
      <h2 class="label">Off-site</h2>
      <Pending of={asked} />
      {problem && <Problem>{problem}</Problem>}
      {questions.map((question) => <Deleted key={JSON.stringify(question)} question={question} />)}
      {stores.map((store) => <Store key={store.target} store={store} />)}
      <div class="card row wraps">
        <span class="grow words muted">
          {stores.length === 0
            ? "If this computer is lost, so are its backups. Keep an encrypted copy on a disk, a machine or a cloud."
            : "Add the same store on another computer, and each can search and resume the other's sessions."}
        </span>
        <ActionButton action={addStore} />
      </div>
    </section>
  );
}

function Store({ store: { target, encrypted, synced_at, problem, computers } }: { store: StoreStatus }): VNode {
  const others = encrypted ? [verifyStore, changePassphrase, removeStore] : [fetchPlainCopy];
  return (
    <div class="card" role="group" aria-label={shortPath(target)}>
      <div class="row wraps">
        <span class="tile">
          <Icon name="cloud" />
        </span>
        <span class="grow two-lines">
          <strong>{shortPath(target)}</strong>
          <small>{synced_at ? `Last synced ${moment(secondsOf(synced_at))}` : "Not synced yet"}</small>
        </span>
        <span class={`chip ${encrypted ? "working" : "waiting"}`}>{encrypted ? "Encrypted" : "Not encrypted"}</span>
        <ActionButton action={syncStore(target)} />
      </div>
      {problem && <Note text={`The last sync did not finish. ${problem}`} />}
      {computers.map((computer) => (
        <div class="row slim" key={computer.id}>
          <Icon name="machine" />
          <span class="grow cut">
            {computer.name} <small>last sent {moment(secondsOf(computer.written_at))}</small>
          </span>
          <ActionButton action={retireComputer(computer)} kind="plain" />
        </div>
      ))}
      <div class="row wraps buttons">
        {others.map((action) => <ActionButton key={action} action={action(target)} kind="plain" />)}
      </div>
    </div>
  );
}

/** What another computer has deleted, and this one still has. */
function Deleted({ question }: { question: Question }): VNode {
  const isSession = question.kind === "session";
  const here = isSession ? deleteSession({ ...question, title: null }) : removeSecret(question.fingerprint);
  return (
    <div class="notice wraps">
      <Icon name="alert" />
      <span class="grow words">
        {isSession ? <a href={readerHref(question)}>A session of {labelOf(question.agent)}</a> : "A key"} was removed on
        {" "}
        {question.computer}, and this computer still has it.
      </span>
      <ActionButton action={keepDeleted(isSession ? question.session : question.fingerprint)} />
      <ActionButton action={here} label="Remove Here Too" />
    </div>
  );
}
