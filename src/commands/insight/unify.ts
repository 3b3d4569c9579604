import { basename } from "node:path";
import { type Unified, unify } from "../../features/insight/unify.ts";
import { stampAt } from "../../features/insight/user_files.ts";
import { type Drawing, nextStep, paragraph, pathText, t, table } from "../contract/blocks.ts";
import { rehearsedChange } from "../contract/work.ts";
import { labelOf } from "../tether/report.ts";
import { rules } from "./specs.ts";

const ACTIONS = {
  write: "holds the rules",
  import: "only imports AGENTS.md",
  remove: "goes, since its agent reads AGENTS.md",
};

export const unifyRules = rehearsedChange(rules, {
  verb: "unify them",
  async run({ context, input: { path: folder, prefer } }, apply) {
    const unified = await unify(context, folder, { prefer: prefer?.toLowerCase(), apply });
    const { blockers, warnings, choices } = unified;
    const changes = unified.changes.map((change) => ({ ...change, stamp: stampAt(change.path) }));
    return {
      data: { folder, ...unified },
      effects: { changes, blockers, warnings },
      view: () => [
        blockers.length === 0 && changesView(unified),
        choices.map((prefer) => nextStep(choiceLabel(prefer), rules, { path: folder, unify: true, prefer })),
      ],
    };
  },
});

function changesView({ applied, changes, backup }: Unified): Drawing {
  if (changes.length === 0) return "AGENTS.md is already the one set.";
  return [
    table(changes.map(({ path, action }) => [basename(path), ACTIONS[action]])),
    applied &&
    paragraph(["AGENTS.md is now the one set.", backup && t` The earlier files are in ${pathText(backup)}.`]),
  ];
}

function choiceLabel(choice: string): string {
  if (choice === "both") return "Keep the rules of all";
  return choice === "agents" ? "Keep those of AGENTS.md" : `Keep those for ${labelOf(choice)}`;
}
