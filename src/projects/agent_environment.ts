import { AGENTS } from "../agents/mod.ts";
import type { Environment } from "../base/typed_path.ts";

/** The environment for starting an agent, without the variables of a session that aht itself was started from. */
export function outsideAnySession(env: Environment): Environment {
  const inherited = new Set(AGENTS.flatMap(({ sessionVariables = [] }) => sessionVariables));
  return Object.fromEntries(Object.entries(env).filter(([name]) => !inherited.has(name)));
}
