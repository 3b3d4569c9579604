import { byteSize, count } from "../../base/text.ts";
import { fetchOffsite, sendOffsite } from "../../features/handover/offsite.ts";
import type { Invocation, Output } from "../../frontends/cli/command.ts";
import { reaching } from "./common.ts";

/** `aht backup --offsite`, after the backup whose output is `backedUp`. */
export async function send(invocation: Invocation, backedUp: Output): Promise<Output> {
  const context = await invocation.context(),
    offsite = await reaching(invocation, (reach) => sendOffsite(context, reach));
  const { remote, source, files, bytes } = offsite;
  const outcome = files > 0 ? `Sent ${byteSize(bytes)} to ${remote}` : `${remote} has it all`;
  return {
    ...backedUp,
    data: { ...backedUp.data as object, offsite },
    text: (
      view,
    ) => [
      ...backedUp.text(view),
      ...offsite.damaged.map((name) => `${name} was damaged, and was not sent as it was.`),
      `${outcome}, under the name ${source}.`,
    ],
  };
}

/** `aht backup --fetch-offsite`. */
export async function fetch(invocation: Invocation): Promise<Output> {
  const context = await invocation.context(), from = invocation.args.one("from");
  const data = await reaching(invocation, (reach) => fetchOffsite(context, { ...reach, from }));
  const { remote, source, files, bytes, others = [] } = data;
  return {
    data,
    text: () => [
      files > 0
        ? `Fetched ${count(files, "file")}, ${
          byteSize(bytes)
        }, of ${source} from ${remote}. aht restore --all puts the sessions back.`
        : `The backups here have all that ${remote} has of ${source}.`,
      ...data.damaged.map((name) => `${name} is damaged there. What is sound in it can be restored.`),
      ...others.length > 0 ? [`It also has the backups of ${others.join(", ")}. --from NAME fetches those.`] : [],
    ],
  };
}
