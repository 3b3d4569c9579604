import type { VNode } from "preact";
import { byteSize, count } from "../../../../base/text.ts";
import { ActionButton } from "../actions/button.tsx";
import { attachHistory, prune, relink, trashHistory } from "../actions/general.ts";
import { aht, changes, useData } from "../api.ts";
import { Disc, Empty, Header, Pending } from "../parts/basics.tsx";
import { shortPath, since } from "../words.ts";

export function Tidy(): VNode {
  const asked = useData(aht("tidy", {}), { round: changes.use() }),
    { orphans, gone = [], duplicates = [] } = asked.data ?? {};
  return (
    <section class="column">
      <Header title="Tidy Up" topic="orphans" note="History whose folder is gone">
        {gone.length + duplicates.length > 0 && <ActionButton action={prune} />}
        <ActionButton action={relink(undefined, "Find Moved Folders")} />
      </Header>
      <div class="page">
        <Pending of={asked} />
        {orphans?.length === 0 && <Empty icon="check" title="All history has its folder" />}
        {orphans?.map((orphan) => {
          const { orig_path, agents, sessions, bytes, last_activity, candidates: [best], disk_absent } = orphan;
          return (
            <div class="card row" key={orig_path}>
              <span class="discs">{agents.map((agent) => <Disc key={agent} agent={agent} />)}</span>
              <span class="grow two-lines">
                <strong>{shortPath(orig_path)}</strong>
                <small>{count(sessions, "session")} · {byteSize(bytes)} · {since(last_activity)}</small>
                <small>
                  {disk_absent
                    ? "Its disk may only be unplugged."
                    : best
                    ? `Likely ${shortPath(best.path)}: ${best.reasons.join(", ")}`
                    : "No folder looks like it. Attach lets you name one."}
                </small>
              </span>
              <ActionButton action={trashHistory(orphan)} kind="plain" />
              <ActionButton action={attachHistory(orphan)} />
            </div>
          );
        })}
      </div>
    </section>
  );
}
