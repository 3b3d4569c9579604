import type { Json } from "../../base/json.ts";
import type { Environment } from "../../base/typed_path.ts";
import type { Session } from "./store.ts";

/** How a running session of an agent is given a name. */
export interface Naming {
  /** Whether the session that runs a hook with these variables has the terminal, unlike one that a script started. */
  isInteractive(env: Environment): boolean;
  transcriptOf(session: Session): string;
  /** The name that the user or a hook gave it last, as opposed to one that the model made up. */
  chosenName(transcript: string): string | undefined;
  /** What a hook prints to name its session. */
  hookOutput(event: string, name: string): Record<string, Json>;
}
