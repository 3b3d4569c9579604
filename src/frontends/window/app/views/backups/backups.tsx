import type { VNode } from "preact";
import { byteSize, count } from "../../../../../base/text.ts";
import type { BackupStatus } from "../../../../../features/archive/auto.ts";
import type { RetentionRow } from "../../../../../features/archive/retention.ts";
import { backUpAll, keepHistory, restoreAll, thinBackups, verifyBackups } from "../../actions/backups.ts";
import { ActionButton } from "../../actions/button.tsx";
import { importHistory } from "../../actions/folder.ts";
import { makeOrdinary } from "../../actions/removal.ts";
import { about, aht, changes, useData } from "../../api.ts";
import { Disc, Header, Note, Pending } from "../../parts/basics.tsx";
import { Icon } from "../../parts/icon.tsx";
import { href } from "../../route.ts";
import { inPlainWords } from "../../wording/sentences.ts";
import { moment, secondsOf, shortPath } from "../../words.ts";
import { Offsite } from "./offsite.tsx";

const plain = (sentence: string): string => inPlainWords(sentence, about.home);

export function Backups(): VNode {
  const round = changes.use();
  const asked = useData(aht("status", {}), { round });
  const folders = useData(aht("private", {}), { round }).data?.private ?? [];
  const rules = useData(aht("retention", {}), { round }).data?.agents ?? [];
  const status = asked.data;
  return (
    <section class="column">
      <Header title="Backups" topic="backup">
        <ActionButton action={importHistory()} kind="plain" />
        <ActionButton action={backUpAll} />
      </Header>
      <div class="page">
        <Pending of={asked} />
        {status && <Local status={status.backups} />}
        {status && <Offsite />}
        {rules.length > 0 && <Retention rows={rules} />}
        {folders.length > 0 && <Private folders={folders} />}
      </div>
    </section>
  );
}

function problemsOf({ not_connected, not_backed_up, vanished, beyond_healing }: BackupStatus): string[] {
  return [
    ...not_connected.map((folder) => `The disk of ${shortPath(folder)} is not connected.`),
    ...not_backed_up,
    ...vanished ? ["Many sessions have left the agents' stores at once. Restore Everything puts them back."] : [],
    ...beyond_healing ? ["Some backups are damaged. Verify Backups names them."] : [],
  ];
}

function Local({ status }: { status: BackupStatus }): VNode {
  const { enabled, interval_hours, last_run, projects, bytes, dir } = status;
  return (
    <section aria-label="On this computer">
      <h2 class="label">On this computer</h2>
      <div class="card">
        <div class="row wraps">
          <span class="tile">
            <Icon name="archive" />
          </span>
          <span class="grow two-lines">
            <strong>{last_run ? `Last backed up ${moment(secondsOf(last_run))}` : "Nothing is backed up yet"}</strong>
            <small>{last_run && `${count(projects, "project")} · ${byteSize(bytes)} · `}{shortPath(dir)}</small>
          </span>
          <a class={`chip ${enabled ? "working" : "waiting"}`} href={href("settings", { find: "back up" })}>
            {enabled ? `Every ${count(interval_hours, "hour")}` : "Not automatic"}
          </a>
        </div>
        {problemsOf(status).map((problem) => <Note key={problem} text={problem} />)}
        <div class="row wraps buttons">
          {[restoreAll, verifyBackups, thinBackups].map((one) => <ActionButton key={one} action={one} kind="plain" />)}
        </div>
      </div>
    </section>
  );
}

function Retention({ rows }: { rows: RetentionRow[] }): VNode {
  return (
    <section aria-label="What the agents delete">
      <h2 class="label">What the agents delete by themselves</h2>
      <div class="card">
        {rows.map(({ agent, summary, warning, deletes }) => (
          <div class="row" key={summary}>
            <Disc agent={agent} />
            <span class="grow words">{plain(summary)} {warning && <small>{plain(warning)}</small>}</span>
            <span class={`chip ${deletes ? "waiting" : "working"}`}>{deletes ? "Deletes" : "Keeps"}</span>
          </div>
        ))}
        {rows.some(({ deletes }) => deletes) && (
          <div class="row wraps">
            <small class="grow words">The backups keep what an agent deletes.</small>
            <ActionButton action={keepHistory} />
          </div>
        )}
      </div>
    </section>
  );
}

function Private({ folders }: { folders: string[] }): VNode {
  return (
    <section aria-label="Private projects">
      <h2 class="label">Private, and so not backed up</h2>
      <div class="card">
        {folders.map((folder) => (
          <div class="row" key={folder}>
            <Icon name="lock" />
            <span class="grow cut">{shortPath(folder)}</span>
            <ActionButton action={makeOrdinary(folder)} label="Make Ordinary" kind="plain" />
          </div>
        ))}
      </div>
    </section>
  );
}
