import { mask } from "../../base/mask.ts";
import { readTerminals } from "../../features/workspace/capture.ts";
import { agentOfSession } from "../../features/workspace/goto.ts";
import { type NamedSession, noteRenames } from "../../features/workspace/tab_names.ts";
import { type Drawing, lines, table, toned } from "../contract/blocks.ts";
import { type Call, type EffectReport, query, rehearsedChange } from "../contract/work.ts";
import { tabNames } from "./specs.ts";

interface Names {
  applied: boolean;
  enabled: boolean;
  sessions: NamedSession[];
  blockers: string[];
  warnings: string[];
}

const HEADINGS = ["Session", "Tab", "Name", "At its next prompt"];

export const showNames = query(tabNames, async (call) => {
  const { data, view, effects } = await followNames(call, false);
  return { data, view: () => [view(), lines(effects.warnings ?? [])] };
});

export const changeNames = rehearsedChange(tabNames, {
  verb: "rename them",
  actsAtOnce: ({ syncAll }) => !syncAll,
  irreversible: "aht tab-names --rename gives a session another name.",
  locksItself: true,
  run: followNames,
});

async function followNames({ context, input }: Call<typeof tabNames>, apply: boolean): Promise<EffectReport<Names>> {
  const terminals = await readTerminals(context);
  const enabled = context.settings.tab_names;
  const rename = input.rename === undefined
    ? undefined
    : { session: agentOfSession(terminals.agents, input.rename)?.session ?? input.rename, to: input.to!.trim() };
  // While names are turned off, a mere refresh retitles no tab.
  const mayChange = enabled || input.syncAll || rename !== undefined;
  const applied = apply && mayChange;
  const naming = await noteRenames(context, terminals, { apply: applied, syncAll: input.syncAll, rename });
  const sessions = naming.sessions.map((row) => ({ ...row, name: row.name && mask(row.name) }));
  const { problems } = terminals.panes;
  const warnings = enabled ? problems : [...problems, "The setting tab_names is off, so no name applies."];
  return {
    data: { applied, enabled, sessions, blockers: [], warnings },
    title: "Renamed sessions or their tabs",
    effects: { changes: mayChange ? naming.changes : [], warnings: input.quiet ? problems : warnings },
    view: () => !input.quiet && namesView(sessions),
  };
}

function namesView(sessions: NamedSession[]): Drawing {
  if (sessions.length === 0) return "No Claude Code session is open in tmux or iTerm2.";
  const rows = sessions.map(({ session, tab, name, next }) => [session.slice(0, 8), tab ?? "-", name ?? "-", next]);
  return table([HEADINGS.map((heading) => toned("muted", heading)), ...rows]);
}
