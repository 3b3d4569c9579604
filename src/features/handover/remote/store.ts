import type { Agent } from "../../../agents/contract/agent.ts";
import type { RemoteStore } from "../../../agents/contract/remote.ts";
import type { Context } from "../../../projects/context.ts";
import type { RemoteMachine } from "./machine.ts";

const NO_HOME = "/dev/null/home";

/** The store that an agent uses on another machine. */
export function remoteStoreOf({ platform }: Context, { home, env }: RemoteMachine, agent: Agent): RemoteStore {
  const processes = { all: () => [], get: () => undefined, lockHolder: () => undefined, writers: () => [] };
  const machine = { home, env, platform: { ...platform, name: "linux" as const, processes } };
  // Asked about a home that does not exist: the real path may be one here too, and the settings in it would be read.
  const root = agent.roots({ ...machine, home: NO_HOME }).at(-1)!.replace(NO_HOME, () => home);
  return { ...machine, root };
}
