import { command } from "../contract/command.ts";
import * as specs from "./specs.ts";

export const report = command(specs.report, async () => (await import("./report.ts")).showReport);

export const insight = {
  title: "Look back",
  commands: [
    command(specs.journal, async () => (await import("./journal.ts")).showJournal, {
      write: async () => (await import("./journal_write.ts")).keepJournal,
    }),
    report,
    command(specs.changes, async () => (await import("./changes.ts")).showChanges, {
      revert: async () => (await import("./revert.ts")).revertFile,
    }),
    command(specs.looseEnds, async () => (await import("./loose_ends.ts")).showLooseEnds),
    command(specs.limits, async () => (await import("./limits.ts")).showLimits, {
      autoContinue: async () => (await import("./limits.ts")).changeAutoContinue,
    }),
    command(specs.secrets, async () => (await import("./secrets.ts")).showSecrets, {
      redact: async () => (await import("./redact.ts")).redactSecret,
    }),
    command(specs.share, async () => (await import("./share.ts")).showPage, {
      out: async () => (await import("./share.ts")).savePage,
    }),
    command(specs.rules, async () => (await import("./rules.ts")).showRules, {
      unify: async () => (await import("./unify.ts")).unifyRules,
    }),
  ],
} as const;
