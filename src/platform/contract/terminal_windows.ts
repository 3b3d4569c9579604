import type { Environment } from "../../base/typed_path.ts";

/** What a new window runs: `line` in PowerShell, and elsewhere the executable file that `script` writes. */
export interface WindowContent {
  title?: string;
  line: string;
  script(): string;
}

export interface TerminalWindows {
  /** The terminal apps that could open a window now, the likeliest first. */
  installed(env: Environment): string[];
  /** Whether there is an app that `open` would know by this name, with or without a desktop to open it on. */
  has(app: string, env: Environment): boolean;
  /** Throws if the app cannot be started. */
  open(app: string, content: WindowContent, env: Environment): void | Promise<void>;
}
