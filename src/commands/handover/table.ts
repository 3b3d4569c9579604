import { APPLY, type CommandGroup, type Flag } from "../../frontends/cli/command.ts";

const TO: Flag = { value: "MACHINE", help: "This machine instead of the default one" };
const PATH: Flag = { value: "FOLDER", help: "The folder there, absolute or relative to the home. It is remembered" };
const PROCESSES: Flag = { help: "Go ahead although other programs run in the folder. An open session always blocks" };
const STATUS_FILE: Flag = { value: "FILE", help: "Keep the progress, and then the result, in this file as JSON" };

export const handover: CommandGroup = {
  title: "Work on another machine",
  commands: [
    {
      name: "remote",
      summary: "List, add and check the machines that projects can go to",
      operands: ["[ACTION]", "[NAME]", "[USER@HOST]"],
      details: "ACTION is list, add NAME [USER@HOST], remove NAME, default NAME, check [NAME or all] or discover. " +
        "Ports, keys and jump hosts come from ~/.ssh/config.",
      flags: { replace: { help: "With add: give a machine that is set up a new address" } },
      load: async () => (await import("./remote.ts")).remote,
    },
    {
      name: "handover",
      summary: "Send a project with its history to another machine, and resume its session there",
      operands: ["[PATH]"],
      details: "The other machine needs ssh, rsync, tmux and the agent. aht reclaim takes the project back.",
      flags: {
        apply: APPLY,
        to: TO,
        path: PATH,
        task: { value: "TEXT", help: "What the session is to do there" },
        session: { value: "ID", help: "Resume this session instead of the last interactive one" },
        agent: { value: "NAME", help: "Resume this agent's last session" },
        include: { value: "PATH…", help: "More files or folders that travel too. They are remembered" },
        "no-start": { help: "Only send it" },
        attach: { help: "Open the session afterwards" },
        "allow-processes": PROCESSES,
        "status-file": STATUS_FILE,
      },
      load: async () => (await import("./handover.ts")).handover,
    },
    {
      name: "attach",
      summary: "Open a handed-over session, through mosh or ssh",
      operands: ["[PATH]"],
      details: "Ctrl-b d leaves it running.",
      flags: {
        print: { help: "Print the command instead of running it" },
        window: { help: "Open it in a new terminal window" },
      },
      load: async () => (await import("./attach.ts")).attach,
    },
    {
      name: "reclaim",
      summary: "Take a project back from another machine, with all that was done there",
      operands: ["[PATH]"],
      details:
        "Changes from both sides are merged by content. Whatever is replaced or removed is set aside first, and aht rollback puts it back.",
      flags: {
        apply: APPLY,
        stop: { help: "End the session there, if it is idle" },
        prefer: { value: "SIDE", choices: ["here", "there"], help: "For a file changed on both sides: here or there" },
        from: { value: "MACHINE", help: "For a project that is not away: fetch work done in its copy on this machine" },
        release: { help: "Fetch nothing, and only count the project as back" },
        "allow-processes": PROCESSES,
        "ignore-version": { help: "Take history that a newer release of the agent has written" },
        "status-file": STATUS_FILE,
      },
      load: async () => (await import("./reclaim.ts")).reclaim,
    },
    {
      name: "mirror",
      summary: "Keep a project's copy on another machine up to date, so that a handover is quick",
      operands: ["[PATH]"],
      details: "Without flags it lists the mirrors. A mirror never overwrites work done there.",
      flags: {
        on: { help: "Mirror the project, starting now" },
        off: { help: "Stop mirroring it. The copy there stays" },
        to: TO,
        path: PATH,
        all: { help: "Every tracked project. With --on or --off it needs --apply" },
        apply: APPLY,
        run: { help: "Sync now: the project, or every mirror" },
        due: { help: "Sync only the mirrors whose interval has passed" },
        quiet: { help: "Print nothing but problems", short: "q" },
      },
      load: async () => (await import("./mirror.ts")).mirror,
    },
    {
      name: "night-shift",
      summary: "Hand a project over with a task at one time, and take it back after another",
      operands: ["[PATH]"],
      details: "It needs the night_shift setting and the watcher. Without --task it lists the shifts.",
      flags: {
        apply: APPLY,
        task: { value: "TEXT", help: "What the session is to do" },
        start: { value: "TIME", help: "When it leaves: 23:30, 2027-03-01 23:30, or now, which is the default" },
        back: { value: "TIME", help: "From when on it is taken back, once the session is idle (default 07:00)" },
        to: TO,
        list: { help: "List the shifts" },
        cancel: { value: "ID", help: "Call a shift off. A project that has left stays there" },
        due: { help: "Start and end the shifts that are due, as the watcher does" },
      },
      load: async () => (await import("./night_shift.ts")).nightShift,
    },
  ],
};
