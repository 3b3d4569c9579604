import type { Environment } from "../base/typed_path.ts";
import { SESSION_VARIABLES as claude } from "./drivers/claude/session_variables.ts";

const SESSION_VARIABLES = new Set([...claude]);

/** The environment for starting an agent, without the marks of a session that aht itself was started from. */
export function outsideAnySession(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !SESSION_VARIABLES.has(name)));
}
