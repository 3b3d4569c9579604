import type { VNode } from "preact";
import type { SettingName } from "../../../../base/settings.ts";
import type { Block, NextStep } from "../../../../commands/contract/blocks.ts";
import type { Invocation, Reply } from "../../../calls/protocol.ts";
import { aht } from "../api.ts";
import type { IconName } from "../parts/icon.tsx";
import { Shared } from "../shared.ts";
import type { Fields, Values } from "./form.ts";

/** What an action shows and does for the values in its form. */
export interface Course {
  /** A query whose view is shown. */
  show?: Invocation;
  /** Runs once the user has agreed. A change shows its plan first. */
  run?: Invocation;
  /** What will happen, for a task, which has no plan. */
  says?: string;
}

/** How a run ended: with the runner's reply, or with an error. */
export type Ending = Pick<Reply, "outcome" | "operation" | "blocks"> & { data?: unknown; origin?: Invocation };

/** One thing that the user can do. */
export interface Action<F extends Fields = Fields> {
  title: string;
  icon: IconName;
  /** Where its `?` leads: a command, by which a link can also ask for it, or a page of the guide. */
  topic: string;
  /** What it is done to. */
  subject?: string;
  about?: string;
  /** The label of the button that agrees, if that is not the title. */
  verb?: string;
  fields?: F;
  danger?: boolean;
  /** A setting that has to be on. */
  needs?: SettingName;
  /** It has run already, and its dialog shows how that ended. */
  ending?: Ending;
  /** It is a page of the window, at this address, and has no dialog. */
  leadsTo?: string;
  /** Stands above the form. */
  warning?: string;
  /** It is a part of something larger: the names of the steps, and which it is before and after it has run. */
  flow?: { steps: string[]; asking: number; ended: number };
  /** Draws a plan or a result from its data, in place of the command's view. */
  draw?(data: unknown, blocks: Block[]): VNode;
  /** Whether an ending is the user's own doing, and so no news once the dialog is closed. */
  isExpected?(data: unknown): boolean;
  /** What follows once it has run, or has nothing to do. */
  next?(data: unknown): Action | undefined;
  course(values: Values<F>): Course;
}

/** An action with a form, whose course gets the values with their types. */
export function withForm<F extends Fields>(action: Action<F>): Action {
  return action as Action;
}

/** A drawing of the data that this kind of invocation gives. */
export function drawn<Data>(_like: Invocation<Data>, draw: (data: Data, blocks: Block[]) => VNode): Action["draw"] {
  return (data, blocks) => draw(data as Data, blocks);
}

export const openAction: Shared<Action | undefined> = new Shared<Action | undefined>(undefined);

export const closeAction = (): void => openAction.set(undefined);

/** Steps that destroy something. */
function isDangerous({ command, input }: NextStep): boolean {
  return command === "delete" || ["redact", "discard", "discardBackups", "removeHistory"].some((key) => key in input);
}

export function stepAction(step: NextStep): Action {
  const { label, button = label, command, input } = step;
  return {
    title: button,
    icon: "next",
    topic: command,
    verb: isDangerous(step) ? "Remove for Good" : "Go Ahead",
    danger: isDangerous(step),
    course: () => ({ run: { command, input } }),
  };
}

export function rollBackOf(operation: string, subject?: string): Action {
  return {
    title: "Roll Back",
    icon: "undo",
    topic: "rollback",
    subject,
    about: "Put things back as they were before. Turns that were written since are kept.",
    course: () => ({ run: aht("rollback", { id: operation }) }),
  };
}
