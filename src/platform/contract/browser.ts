import type { Environment } from "../../base/typed_path.ts";

/** What is installed: a program that takes Chrome's `--app`, and the command that opens the default browser. */
export type Browsers = (env: Environment) => { app?: string; usual?: string[] };
