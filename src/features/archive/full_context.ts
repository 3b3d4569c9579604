import type { Environment } from "../../base/typed_path.ts";
import { type Context, createContext, type Prompter } from "../../projects/context.ts";

/** A context for a process that changes things: a lost registry is rebuilt from the archive too. */
export function createFullContext(env: Environment, cwd: string, prompter?: Prompter): Context {
  const context = createContext(env, cwd, prompter);
  context.archivedPlaces = async (context) => (await import("./places.ts")).archivedPlaces(context);
  return context;
}
