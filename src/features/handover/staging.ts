import { basename, dirname, join, posix } from "node:path";
import type { Agent, Store } from "../../agents/contract/agent.ts";
import type { AgentRemote, RemoteStore } from "../../agents/contract/remote.ts";
import { FileFacts } from "../../base/file_facts.ts";
import { makeFolder } from "../../base/files.ts";
import { shellWord } from "../../base/text.ts";
import type { Context } from "../../projects/context.ts";
import { ask } from "./connection.ts";
import type { FarMachine } from "./machine.ts";
import type { Agreement } from "./record.ts";
import { scanThere, type Tree } from "./tree.ts";
import type { Trip } from "./trip.ts";

const NO_HOME = "/dev/null/home";

/** The store that an agent uses on another machine. */
export function farStoreOf({ platform }: Context, { home, env }: FarMachine, agent: Agent): RemoteStore {
  const processes = { all: () => [], get: () => undefined, lockHolder: () => undefined };
  const machine = { home, env, platform: { ...platform, name: "linux" as const, processes } };
  // Asked about a home that does not exist: the real path may be one here too, and the settings in it would be read.
  const root = agent.roots({ ...machine, home: NO_HOME }).at(-1)!.replace(NO_HOME, () => home);
  return { ...machine, root };
}

/** An empty store here, laid out like an agent's store there, so that the agent's driver can work on what travels. */
export class Staging {
  readonly farStore: RemoteStore;
  readonly store: Store;
  /** The two folders that correspond. File names are relative to them. */
  readonly here: string;
  readonly there: string;
  readonly agreement: Agreement;

  constructor(private readonly trip: Trip, readonly agent: Agent, readonly far: AgentRemote) {
    this.farStore = farStoreOf(trip.context, trip.machine, agent);
    const { root, home, platform } = this.farStore;
    this.there = this.far.rows ? posix.join(trip.workThere, agent.name) : posix.dirname(root);
    this.here = join(trip.scratch, "stores", agent.name, basename(dirname(root)));
    this.agreement = trip.record.about(this.there);
    const knownFolders = [trip.there];
    this.store = {
      home,
      env: {},
      platform,
      root: join(this.here, basename(root)),
      knownFolders,
      facts: new FileFacts(),
    };
    makeFolder(this.here);
  }

  async makeThere(): Promise<void> {
    await ask(this.trip.connection, `make ${this.there}`, `umask 077; mkdir -p ${shellWord(this.there)} || exit`);
  }

  /** The files there that a script chooses. */
  async scan(pick: string): Promise<Tree> {
    const { trip, there, agreement, farStore } = this;
    const script = `root=${shellWord(posix.basename(farStore.root))}\n${pick}`;
    const tree = await scanThere(trip.connection, there, { pick: script, known: agreement.base, stays: isDraft });
    return new Map(tree.entries().filter(([, { kind }]) => kind === "file"));
  }
}

function isDraft(name: string): boolean {
  return /(^|\/)\.aht-[^/]*$/.test(name);
}
