import { choice, flag, orHere, path, text, whole } from "../contract/fields.ts";
import { spec, TERMINAL_AND_WINDOW } from "../contract/spec.ts";

export const checkpoint = spec({
  name: "checkpoint",
  summary: "Record a project's files now, so that aht undo can return to them",
  details: "This happens by itself when an agent's session starts. An unchanged file takes no room.",
  // Checked by the work, so that a start which waits for it hears of a folder that is gone.
  operands: { path: text("PATH", "A folder of the project. By default the current one") },
  flags: {
    coverage: flag("List the projects that are too large for checkpoints, with their biggest folders"),
    max: whole("N", "With --coverage: try this limit in place of checkpoint_max_files"),
    top: whole("N", "With --coverage: how many projects (default 15)"),
    session: text("ID", "The session that it is the start of"),
    agent: text("NAME", "That session's agent"),
    started: whole("MS", "For hooks: when the session started. The checkpoint is taken only if they are on"),
    ticket: whole("N", "For hooks: the start that waits for it"),
    start: choice("KIND", ["new", "resume"], "For hooks: how the session starts"),
    quiet: flag("Print nothing but problems", { short: "q" }),
  },
  goesWith: { max: ["coverage"], top: ["coverage"] },
  frontends: TERMINAL_AND_WINDOW,
});

export const undo = spec({
  name: "undo",
  summary: "Take back what the latest session changed in a project's files",
  details: "A path inside the project limits it to that part. What is replaced is set aside, and aht rollback " +
    "brings it back. .git and excluded folders are not touched.",
  operands: { path: orHere(path("PATH", "The project, or a part of it. By default the current folder")) },
  flags: {
    list: flag("List the checkpoints"),
    checkpoint: text("ID", "Return everything to this checkpoint"),
    session: text("ID", "This session, in place of the latest. The beginning of its id is enough"),
    all: flag("Also take back what has changed outside the session"),
    diff: flag("Show the changed lines too", { onlyShows: true }),
  },
  changes: "on apply",
  exclusive: [["checkpoint", "session"], ["list", "apply"]],
  frontends: TERMINAL_AND_WINDOW,
});
