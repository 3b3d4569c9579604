import { count } from "../../base/text.ts";
import { listSecrets } from "../../features/insight/secrets/list.ts";
import type { Redaction } from "../../features/insight/secrets/redact.ts";
import { notesOf } from "../../features/ledger/ledger.ts";
import { shortIds } from "../../features/ledger/sessions.ts";
import type { Handler, Invocation, Output } from "../../frontends/cli/command.ts";
import { progressLine } from "../../frontends/cli/progress.ts";
import type { View } from "../../frontends/cli/view.ts";
import { fromLedger } from "../ledger/query.ts";
import { exitOf, minuteOf, requireWith } from "./flags.ts";

const MOST_SESSIONS = 5, MOST_FILES = 20;

export const secrets: Handler = async (invocation) => {
  const { args, terminal } = invocation, fingerprint = args.one("redact");
  requireWith(args, "redact", "apply", "everywhere");
  if (fingerprint === undefined) return await list(invocation);
  const { redact } = await import("../../features/insight/secrets/redact.ts");
  using progress = progressLine(terminal);
  const options = { apply: args.has("apply"), everywhere: args.has("everywhere"), progress };
  const data = await redact(await invocation.context(), fingerprint, options);
  return { data, exit: exitOf(data), text: (view) => redactionLines(view, data) };
};

async function list(invocation: Invocation): Promise<Output> {
  const [project] = invocation.args.operands;
  const { shortId, ...data } = await fromLedger(invocation, (ledger) => ({
    secrets: listSecrets(ledger, project),
    notes: notesOf(ledger),
    shortId: shortIds(ledger),
  }));
  return {
    data,
    text: (view) =>
      view.paragraphs(
        ...data.secrets.map(({ fingerprint, masked, sessions }) => [
          `${view.style("green", fingerprint)}  ${view.style("bold", masked)} in ${count(sessions.length, "session")}`,
          ...view.table(
            sessions.slice(0, MOST_SESSIONS).map(({ agent, session, project, roles, last, archived }) => [
              minuteOf(last),
              agent,
              shortId(session),
              view.path(project),
              view.style("dim", roles.join(", ") + (archived ? " (only in the archive)" : "")),
            ]),
            "  ",
          ),
          ...sessions.length > MOST_SESSIONS ? [`  and ${sessions.length - MOST_SESSIONS} more; --json lists all`] : [],
        ]),
        data.secrets.length === 0
          ? `Nothing looks like a key${project ? ` in ${view.path(project)}. Try without a path.` : " in any session."}`
          : "Revoke each key that is real. aht secrets --redact FINGERPRINT removes one from history.",
        data.notes,
      ),
  };
}

function redactionLines(view: View, data: Redaction): string[] {
  const { applied, fingerprint, kind, files, blockers, failed, warnings, saved, copies } = data;
  const key = `The ${kind} ${fingerprint}`, purge = `aht secrets --redact ${fingerprint} --everywhere --apply`;
  return view.paragraphs(
    [
      files.length === 0
        ? `${key} ${failed.length > 0 ? "cannot be removed from any" : "is in none"} of the agents' files.`
        : `${key} ${applied ? "was overwritten" : "is"} in ${count(files.length, "file")}:`,
      ...view.table(
        files.slice(0, MOST_FILES).map(({ agent, path, places }) => [
          agent,
          places > 0 ? count(places, "place") : "unused space",
          view.path(path),
        ]),
        "  ",
      ),
      ...files.length > MOST_FILES ? [`  and ${files.length - MOST_FILES} more; --json lists all`] : [],
    ],
    copies !== null &&
      `It ${applied ? "was overwritten" : "is"} in ${count(copies.saved, "saved copy", "saved copies")}, ` +
        `${count(copies.checkpoints, "file")} in checkpoints and ${count(copies.archived, "file")} in the backups.`,
    [...blockers, ...failed].map((line) => view.style("red", line)),
    warnings,
    data.out_of_reach.map((line) => view.style("yellow", line)),
    applied && !copies && [
      saved
        ? `The earlier files are kept for 30 days in ${
          view.path(saved)
        }. They still hold the key, as does any backup in the archive.`
        : "The copies that aht keeps and the archive may still hold the key.",
      `To purge those too: ${purge}`,
    ],
    applied
      ? "Revoke the key as well: the model's provider has seen it."
      : `Nothing changed.${blockers.length > 0 ? "" : " Run again with --apply to overwrite it."}`,
  );
}
