import { APPLY, type CommandGroup, type Flag, STEPS } from "../../frontends/cli/command.ts";

const PASSWORD: Flag = { help: "Ask for a password, or take it from AHT_PASSWORD or standard input" };

export const archive: CommandGroup = {
  title: "Back up and restore",
  commands: [
    {
      name: "backup",
      summary: "Back up every session, tracked or not",
      details:
        "Only what is new is stored. Old snapshots are thinned, but the last copy of a session is never dropped.",
      flags: {
        project: { value: "PATH", help: "Only this folder's project, subfolders and worktrees" },
        uuid: { value: "ID", help: "Only the project with this id" },
        list: { help: "List the snapshots" },
        prune: { help: "Only thin the snapshots to backup_keep, and free their room" },
        verify: { help: "Read everything back, and name what is damaged" },
        auto: { help: "Only if a backup is due and none is running" },
        offsite: { help: "Then add what is new to the copy on the offsite_backup machine" },
        "fetch-offsite": { help: "Add what that copy has to the backups here" },
        from: { value: "NAME", help: "With --fetch-offsite: the backups of this machine" },
        forget: { value: "SESSION", help: "Remove a session from the backups for good" },
        apply: { help: "With --forget: do it" },
        quiet: { help: "Print only problems" },
      },
      load: async () => (await import("./backup.ts")).backup,
    },
    {
      name: "restore",
      summary: "Put backed-up sessions back where the agents resume them",
      operands: ["[PATH]"],
      details:
        "It takes nothing away. The project is known by its marker; without one, the likeliest backups are listed.",
      flags: {
        apply: APPLY,
        uuid: { value: "ID", help: "Restore this project's history to PATH" },
        stamp: { value: "STAMP", help: "Restore from this snapshot instead of the latest" },
        session: { value: "ID", help: "Only this session; the start of its id will do" },
        all: { help: "Every project, as on a new computer" },
        map: { value: "OLD=NEW…", help: "With --all: where folders are on this computer" },
        versions: { help: "Also earlier versions that hold turns or text which the latest lacks" },
        steps: STEPS,
      },
      load: async () => (await import("./restore.ts")).restore,
    },
    {
      name: "export",
      summary: "Write one project's history to a zip",
      operands: ["PATH"],
      details:
        "The zip holds the transcripts as they are, with any secrets in them. A password encrypts it with AES-256.",
      flags: {
        out: { value: "FILE", help: "The zip to write (default: the folder's name with -history.zip)" },
        password: PASSWORD,
      },
      load: async () => (await import("./zip.ts")).exportZip,
    },
    {
      name: "import",
      summary: "Add the history in an exported zip to a folder",
      operands: ["FILE"],
      flags: {
        to: { value: "PATH", help: "The project's folder on this computer" },
        apply: APPLY,
        password: PASSWORD,
        steps: STEPS,
      },
      load: async () => (await import("./zip.ts")).importZip,
    },
    {
      name: "retention",
      summary: "Show which agents delete their history, and when",
      flags: { keep: { help: "Turn that off in the agents' own settings" }, apply: APPLY, steps: STEPS },
      load: async () => (await import("./retention.ts")).retention,
    },
  ],
};
