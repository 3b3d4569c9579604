import type { Environment } from "../../base/typed_path.ts";

export interface Dialog {
  text: string;
  yes: string;
  no: string;
  /** The button that leaves the question open. */
  later: string;
}

/** True for yes and false for no. Undefined when it was not answered, and null when it could not be shown. */
export type Answer = boolean | undefined | null;

export interface Dialogs {
  /** What would show a dialog now, if anything. */
  program(env: Environment): string | undefined;
  /** The environment with the desktop's variables, for a service that was started without them. */
  withDesktop?(env: Environment): Promise<Environment>;
  show(dialog: Dialog, env: Environment, signal: AbortSignal): Promise<Answer>;
}
