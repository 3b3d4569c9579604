import type { Answer } from "../../protocol.ts";
import { withFlag } from "../api.ts";
import type { Option } from "../parts/basics.tsx";
import type { IconName } from "../parts/icon.tsx";
import { Shared } from "../shared.ts";

export type Values = Record<string, string>;

export interface Field {
  name: string;
  label: string;
  kind?: "text" | "long" | "switch";
  hint?: string;
  initial?: string;
  required?: boolean;
  /** The first is chosen to begin with. */
  options?: readonly Option[];
  /** More options, from the server. */
  load?(): Promise<Option[]>;
  /** More options, from a command's data. */
  from?: { words: string[] | ((values: Values) => string[]); options(data: never): Option[] };
}

/** What an action shows and does for the values in its form. */
export interface Course {
  /** Changes nothing. Its output is shown. */
  look?: string[];
  /** The plan in words, for a command that has no dry run. */
  plan?: string;
  /** Runs once the user has agreed. */
  apply?: string[];
  /** The label of the button that agrees. */
  verb?: string;
  /** Shows the result of `look` as a document rather than as terminal output. */
  markdown?(answer: Answer<never>): string | undefined;
}

/** One thing that the user can do, as command lines. */
export interface Action {
  title: string;
  icon: IconName;
  /** It is offered if aht has this command, and its `?` leads to it. */
  command: string;
  /** Where its `?` leads instead. */
  topic?: string;
  /** What it is done to. */
  subject?: string;
  about: string;
  fields?: Field[];
  danger?: boolean;
  /** A setting that has to be on. */
  needs?: string;
  course(values: Values): Course;
}

/** The course of a command that is a dry run until it gets `--apply`. */
export function planned(words: string[], verb: string): Course {
  return { look: words, apply: withFlag(words, "apply"), verb };
}

export const openAction: Shared<Action | undefined> = new Shared<Action | undefined>(undefined);
