import type { Environment } from "../../base/typed_path.ts";

export interface DesktopNotice {
  heading: string;
  text: string;
}

export interface Click {
  /** What a click on the notice runs. */
  command: string[];
  /** The notice is out of date, and is taken down where the system allows. */
  until: AbortSignal;
}

export interface Notices {
  /** Whether there is a desktop to show one on. */
  available(env: Environment): boolean;
  show(notice: DesktopNotice, env: Environment, click?: Click): Promise<void>;
  /** Sends a text through the system's own messenger. */
  message?(recipient: string, text: string, env: Environment): Promise<void>;
}
