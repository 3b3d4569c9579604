import { tilde } from "../../base/text.ts";
import { loadState } from "../../projects/state.ts";
import { surveyStores } from "../../projects/stores.ts";
import { findOrphans } from "../orphans/find.ts";
import { type Check, type Finding, orPassed, warned } from "./check.ts";

const MOST_NAMED = 3;

/** History that is not where its agent looks, or not what its name says. */
export const SESSIONS_CHECK: Check = {
  name: "sessions",
  async run(context) {
    const state = loadState(context), surveys = await surveyStores(context, state), findings: Finding[] = [];
    const split = findOrphans(context, state, surveys).filter(({ orphan }) => orphan.kind === "split");
    const warn = (what: string, names: string[], fix: string) => {
      const some = names.slice(0, MOST_NAMED).map((name) => tilde(name, context.home)).join(", ");
      findings.push(warned(`${what} ${some}${names.length > MOST_NAMED ? ", …" : ""}`, fix));
    };
    for (const [agent, own] of Map.groupBy(surveys, ({ agent }) => agent)) {
      const { name, label } = agent;
      const folders = split.filter(({ orphan }) => orphan.agents.includes(name)).map(({ orphan }) => orphan.orig_path);
      if (folders.length > 0) warn(`${label} does not list some of the history of`, folders, "aht tidy --apply");
      // What could not be read would count as missing.
      if (own.some(({ error }) => error)) continue;
      const sessions = own.flatMap(({ history }) => history.sessions);
      for (const { what, names, fix } of await agent.mismatches?.(sessions, context.platform) ?? []) {
        warn(`${label}: ${what}:`, names, fix);
      }
    }
    return orPassed(findings, "none is misfiled");
  },
};
