// Fields that several actions have.
import { excerpt } from "../../../../base/text.ts";
import type { describeSession } from "../../../../features/ledger/sessions.ts";
import { call, line } from "../api.ts";
import { labelOf, since } from "../words.ts";
import type { Field } from "./action.ts";

export type Session = ReturnType<typeof describeSession>;

/** What a hit and a listed session both have. */
export type Named = Pick<Session, "agent" | "session" | "project" | "title" | "archived">;

export interface Remotes {
  remotes: { name: string; ssh: string; default: boolean }[];
}

export function sessionField(path: string): Field {
  return {
    name: "session",
    label: "Session",
    options: [["", "The latest"]],
    from: {
      words: line("sessions", { project: path, limit: 40 }),
      options: ({ sessions }: { sessions: Session[] }) =>
        sessions.map((
          { session, title, updated },
        ) => [session, `${excerpt(title ?? "Untitled", 50)} · ${since(updated)}`]),
    },
  };
}

/** The agents whose program is installed. `usual` is the label of leaving the choice to aht. */
export function agentField(name: string, label: string, usual?: string): Field {
  return {
    name,
    label,
    hint: "No agent was found on the PATH",
    required: !usual,
    options: usual ? [["", usual]] : [],
    load: async () => (await call<string[]>("installed", {})).map((agent) => [agent, labelOf(agent)]),
  };
}

export const machineField: Field = {
  name: "to",
  label: "Machine",
  hint: "None yet: add one under Machines",
  required: true,
  from: {
    words: line("remote"),
    options: ({ remotes }: Remotes) =>
      remotes.toSorted((a, b) => +b.default - +a.default).map(({ name }) => [name, name]),
  },
};

export function taskField(required = false): Field {
  return {
    name: "task",
    label: required ? "Task" : "Task (optional)",
    kind: "long",
    hint: "What the agent is to do",
    required,
  };
}

export const processesField: Field = {
  name: "allow-processes",
  label: "Go ahead although other programs run in the folder",
  kind: "switch",
};
