import type { ProjectRow } from "../../../../features/overview/projects.ts";
import { line } from "../api.ts";
import { nameOf } from "../words.ts";
import { type Action, planned } from "./action.ts";
import { machineField, processesField, sessionField, taskField } from "./fields.ts";

export function attachAction(path: string, machine: string): Action {
  return {
    title: "Open Session",
    icon: "terminal",
    command: "attach",
    subject: nameOf(path),
    about: "See and steer the session on the other machine.",
    course: () => ({
      plan: `A terminal opens and connects to the session on ${machine}. Ctrl-b d leaves it running.`,
      apply: line("attach", { window: true }, path),
    }),
  };
}

export function takeBackAction(path: string): Action {
  return {
    title: "Take Back",
    icon: "take",
    command: "reclaim",
    topic: "handover#taking-it-back",
    subject: nameOf(path),
    about: "Bring the project home with all that was done there. What is replaced is set aside first.",
    fields: [
      {
        name: "prefer",
        label: "A file that changed on both sides",
        options: [["", "Keep both"], ["here", "Take the one here"], ["there", "Take the one there"]],
      },
      { name: "stop", label: "End the session there, if it is idle", kind: "switch" },
      processesField,
    ],
    course: (values) => planned(line("reclaim", values, path), "Take Back"),
  };
}

export function machineActions({ real_path: path, away_remote, mirror }: ProjectRow): Action[] {
  if (away_remote) return [attachAction(path, away_remote), takeBackAction(path)];
  return [
    {
      title: "Hand Over",
      icon: "send",
      command: "handover",
      about: "Send the project with its history to another machine, and resume its session there.",
      fields: [
        machineField,
        sessionField(path),
        taskField(),
        { name: "no-start", label: "Only send it, and start no session", kind: "switch" },
        processesField,
      ],
      course: (values) => planned(line("handover", values, path), "Hand Over"),
    },
    {
      title: mirror ? "Stop Syncing" : "Keep in Sync",
      icon: "sync",
      command: "mirror",
      about: "A copy that is kept up to date on another machine makes a handover quick.",
      fields: mirror ? [] : [machineField],
      course: ({ to }) => ({
        plan: mirror
          ? `The copy on ${mirror} is no longer updated. It stays there.`
          : `The project and its history are copied to ${to} now, and then in the background. Work done there is never overwritten.`,
        apply: line("mirror", { on: !mirror, off: !!mirror, to }, path),
      }),
    },
    {
      title: "Night Shift",
      icon: "moon",
      command: "night-shift",
      needs: "night_shift",
      about: "Hand the project over with a task at one time, and take it back after another.",
      fields: [
        taskField(true),
        machineField,
        { name: "start", label: "Leaves at", kind: "text", initial: "now" },
        { name: "back", label: "Back from", kind: "text", initial: "07:00" },
      ],
      course: (values) => planned(line("night-shift", values, path), "Schedule"),
    },
  ];
}

export function addMachine(name = "", ssh = ""): Action {
  return {
    title: "Add Machine",
    icon: "plus",
    command: "remote",
    about: "It needs ssh, rsync, tmux and your agent. Ports and keys come from ~/.ssh/config.",
    fields: [
      { name: "name", label: "Name", kind: "text", hint: "workstation", initial: name, required: true },
      { name: "ssh", label: "Address", kind: "text", hint: "user@host", initial: ssh, required: true },
    ],
    course: ({ name, ssh }) => ({
      plan: `${ssh} is saved in the settings as ${name}. Nothing is sent to it.`,
      apply: line("remote", {}, "add", name.trim(), ssh.trim()),
    }),
  };
}

export function changeMachine(change: "remove" | "default", name: string): Action {
  const removes = change === "remove";
  return {
    title: removes ? "Remove" : "Make Default",
    icon: removes ? "forget" : "check",
    command: "remote",
    subject: name,
    danger: removes,
    about: "This changes only aht's settings.",
    course: () => ({
      plan: removes ? `${name} leaves the list. Its files stay there.` : `${name} is used when no machine is named.`,
      apply: line("remote", {}, change, name),
    }),
  };
}

export const nightShifts: Action = {
  title: "Night Shifts",
  icon: "moon",
  command: "night-shift",
  about: "The shifts that are planned, under way or over.",
  fields: [{
    name: "cancel",
    label: "Call off",
    options: [["", "None"]],
    from: {
      words: line("night-shift", { list: true }),
      options: ({ shifts }: { shifts: { id: string; project: string; state: string }[] }) =>
        shifts.map(({ id, project, state }) => [id, `${nameOf(project)} · ${state}`]),
    },
  }],
  course: ({ cancel }) => ({
    look: line("night-shift", { list: true }),
    ...cancel && {
      plan: "The shift is called off. A project that has left stays there.",
      apply: line("night-shift", { cancel }),
      verb: "Call Off",
    },
  }),
};
