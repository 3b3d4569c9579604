import { command } from "../contract/command.ts";
import * as specs from "./specs.ts";

const saveSnapshot = async () => (await import("./workspace.ts")).saveSnapshot;
const changeNames = async () => (await import("./tab_names.ts")).changeNames;

export const workspace = {
  title: "Terminal workspace",
  commands: [
    command(specs.workspace, async () => (await import("./workspace.ts")).showWorkspace, {
      save: saveSnapshot,
      auto: saveSnapshot,
      list: async () => (await import("./workspace.ts")).listSnapshots,
      restore: async () => (await import("./restore.ts")).restoreSnapshot,
      export: async () => (await import("./workspace.ts")).exportOne,
      recover: async () => (await import("./workspace.ts")).recoverSnapshots,
    }),
    command(specs.goto, async () => (await import("./goto.ts")).goToPane),
    command(specs.tabNames, async () => (await import("./tab_names.ts")).showNames, {
      rename: changeNames,
      syncAll: changeNames,
      refresh: changeNames,
    }),
    command(specs.start, async () => (await import("./start.ts")).startAgent, {
      worktree: async () => (await import("./start.ts")).startInWorktree,
    }),
  ],
} as const;
