import { agentNamed } from "../../agents/mod.ts";
import { count, excerpt } from "../../base/text.ts";
import { ago, HOUR } from "../../base/time.ts";
import { LIMIT_HOURS } from "../../features/insight/limit_stop.ts";
import { autoContinueOf, limitStops, setAutoContinue } from "../../features/insight/limits.ts";
import { notesOf } from "../../features/ledger/ledger.ts";
import { shortIds } from "../../features/ledger/sessions.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import { fromLedger } from "../ledger/query.ts";
import { resetWords } from "./reset_words.ts";

export const limits: Handler = async (invocation) => {
  const { args } = invocation, context = await invocation.context(), now = context.now();
  const hours = args.count("hours") ?? LIMIT_HOURS, wanted = args.one("auto-continue");
  if (wanted) await setAutoContinue(context, wanted === "on");
  const auto_continue = await autoContinueOf(context);
  const switches = Object.entries(auto_continue).filter(([, on]) => on !== null).map(([name, on]) =>
    `${agentNamed(name)!.label} ${on ? "goes on by itself" : "waits for you"} when a limit resets.`
  );
  if (wanted) return { data: { auto_continue }, text: () => switches };
  const { stops, shortId, notes } = await fromLedger(invocation, (ledger) => ({
    stops: limitStops(ledger, now - hours * HOUR),
    shortId: shortIds(ledger),
    notes: notesOf(ledger),
  }));
  return {
    data: { limits: stops, auto_continue, notes },
    text: (view) =>
      view.paragraphs(
        view.table(stops.map(({ session, agent, project, at, until, resets }) => [
          view.style("green", shortId(session)),
          agent,
          view.path(project),
          `stopped ${ago(at * 1000, now)}`,
          view.style("yellow", until ? resetWords(until, now) : excerpt(resets, 80)),
        ])),
        stops.length === 0
          ? `No session stopped at a usage limit in the last ${count(hours, "hour")}. --hours N looks further back.`
          : view.style("dim", "aht resume-here --session ID goes on with one."),
        switches,
        notes,
      ),
  };
};
