import { choice, flag, folder, many, path, text } from "../contract/fields.ts";
import { spec, TERMINAL_AND_WINDOW } from "../contract/spec.ts";

const PROJECT = folder("PATH", "The project. By default the one that you are in");
const TO = text("MACHINE", "This machine instead of the default one");
const PATH_THERE = text("FOLDER", "The folder there, absolute or relative to the home. It is remembered");
const PROCESSES = flag("Go ahead although other programs run in the folder. An open session always blocks");
const STATUS_FILE = path("FILE", "Keep the progress, and then the result, in this file as JSON", { onlyShows: true });

export const remote = spec({
  name: "remote",
  summary: "List, add and check the machines that projects can go to",
  details: "The actions are list, add NAME [USER@HOST], remove NAME, default NAME, check [NAME or all] and discover. " +
    "Ports, keys and jump hosts come from ~/.ssh/config.",
  operands: {
    action: choice("ACTION", ["list", "add", "remove", "default", "check", "discover"], "What to do. By default list"),
    name: text("NAME", "What aht calls the machine"),
    address: text("USER@HOST", "With add: the machine as ssh takes it, if that is not its name"),
  },
  flags: { replace: flag("With add: give a machine that is set up a new address") },
  changes: "at once",
  frontends: TERMINAL_AND_WINDOW,
});

export const handover = spec({
  name: "handover",
  summary: "Send a project with its history to another machine, and resume its session there",
  details: "The other machine needs ssh, rsync, tmux and the agent. aht reclaim takes the project back.",
  operands: { folder: PROJECT },
  flags: {
    to: TO,
    path: PATH_THERE,
    task: text("TEXT", "What the session is to do there"),
    session: text("ID", "Resume this session instead of the last interactive one"),
    agent: text("NAME", "Resume this agent's last session"),
    include: many(path("PATH", "More files or folders that travel too. They are remembered")),
    noStart: flag("Only send it"),
    attach: flag("Open the session afterwards", { onlyShows: true }),
    allowProcesses: PROCESSES,
    statusFile: STATUS_FILE,
  },
  changes: "on apply",
  frontends: TERMINAL_AND_WINDOW,
});

export const attach = spec({
  name: "attach",
  summary: "Open a handed-over session, through mosh or ssh",
  details: "Ctrl-b d leaves it running.",
  operands: { folder: PROJECT },
  flags: {
    print: flag("Print the command instead of running it"),
    window: flag("Open it in a new terminal window"),
  },
  frontends: TERMINAL_AND_WINDOW,
});

export const reclaim = spec({
  name: "reclaim",
  summary: "Take a project back from another machine, with all that was done there",
  details: "Changes from both sides are merged by content. " +
    "Whatever is replaced or removed is set aside first, and aht rollback puts it back.",
  operands: { folder: PROJECT },
  flags: {
    stop: flag("End the session there, if it is idle"),
    prefer: choice("SIDE", ["here", "there"], "For a file changed on both sides: here or there"),
    from: text("MACHINE", "For a project that is not away: fetch work done in its copy on this machine"),
    release: flag("Fetch nothing, and only count the project as back"),
    allowProcesses: PROCESSES,
    ignoreVersion: flag("Take history that a newer release of the agent has written"),
    statusFile: STATUS_FILE,
  },
  changes: "on apply",
  frontends: TERMINAL_AND_WINDOW,
});

export const mirror = spec({
  name: "mirror",
  summary: "Keep a project's copy on another machine up to date, so that a handover is quick",
  details: "Without flags it lists the mirrors. A mirror never overwrites work done there.",
  operands: { folder: PROJECT },
  flags: {
    on: flag("Mirror the project, starting now"),
    off: flag("Stop mirroring it. The copy there stays"),
    to: TO,
    path: PATH_THERE,
    all: flag("Every tracked project. With --on or --off it needs --apply"),
    run: flag("Sync now: the project, or every mirror"),
    due: flag("Sync only the mirrors whose interval has passed"),
    quiet: flag("Print nothing but problems", { short: "q", onlyShows: true }),
  },
  changes: "either",
  exclusive: [["on", "off"], ["all", "folder"], ["all", "path"]],
  goesWith: { to: ["on"], path: ["on"] },
  implies: { on: ["run"] },
  frontends: TERMINAL_AND_WINDOW,
});

export const nightShift = spec({
  name: "night-shift",
  summary: "Hand a project over with a task at one time, and take it back after another",
  details: "It needs the night_shift setting and the watcher. Without --task it lists the shifts.",
  operands: { folder: PROJECT },
  flags: {
    task: text("TEXT", "What the session is to do"),
    start: text("TIME", "When it leaves: 23:30, 2027-03-01 23:30, or now, which is the default"),
    back: text("TIME", "From when on it is taken back, once the session is idle (default 07:00)"),
    to: TO,
    list: flag("List the shifts"),
    cancel: text("ID", "Call a shift off. A project that has left stays there"),
    due: flag("Start and end the shifts that are due, as the watcher does"),
  },
  changes: "either",
  goesWith: { start: ["task"], back: ["task"], to: ["task"], apply: ["task", "cancel"] },
  frontends: TERMINAL_AND_WINDOW,
});
