import type { Environment } from "../../base/typed_path.ts";

export interface Dialog {
  text: string;
  yes: string;
  no: string;
  /** The button that leaves the question open. */
  later: string;
}

export interface Dialogs {
  /** What would show a dialog now, if anything. */
  program(env: Environment): string | undefined;
  show(dialog: Dialog, env: Environment, signal: AbortSignal): Promise<boolean | undefined>;
}
