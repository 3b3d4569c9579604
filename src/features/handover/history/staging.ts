import { basename, dirname, join, posix } from "node:path";
import type { Agent, Store } from "../../../agents/contract/agent.ts";
import type { AgentRemote, RemoteStore } from "../../../agents/contract/remote.ts";
import { FileFacts } from "../../../base/file_facts.ts";
import { makeFolder } from "../../../base/files.ts";
import { shellWord } from "../../../base/text.ts";
import { ask } from "../remote/connection.ts";
import { remoteStoreOf } from "../remote/store.ts";
import type { Agreement } from "../record.ts";
import { scanThere, type Tree } from "../files/tree.ts";
import type { RemoteCopy } from "../remote_copy.ts";

/** An empty store here, laid out like an agent's store there, so that the agent's driver can work on what travels. */
export class Staging {
  readonly remoteStore: RemoteStore;
  readonly store: Store;
  /** The two folders that correspond. File names are relative to them. */
  readonly here: string;
  readonly there: string;
  readonly agreement: Agreement;

  constructor(private readonly copy: RemoteCopy, readonly agent: Agent, readonly ability: AgentRemote) {
    this.remoteStore = remoteStoreOf(copy.context, copy.machine, agent);
    const { root, home, platform } = this.remoteStore;
    this.there = this.ability.rows ? posix.join(copy.workThere, agent.name) : posix.dirname(root);
    this.here = join(copy.scratch, "stores", agent.name, basename(dirname(root)));
    this.agreement = copy.record.about(this.there);
    const knownFolders = [copy.there];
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
    await ask(this.copy.connection, `make ${this.there}`, `umask 077; mkdir -p ${shellWord(this.there)} || exit`);
  }

  /** The files there that a script chooses. */
  async scan(pick: string): Promise<Tree> {
    const { copy, there, agreement, remoteStore } = this;
    const script = `root=${shellWord(posix.basename(remoteStore.root))}\n${pick}`;
    const tree = await scanThere(copy.connection, there, { pick: script, known: agreement.base, stays: isDraft });
    return new Map(tree.entries().filter(([, { kind }]) => kind === "file"));
  }
}

function isDraft(name: string): boolean {
  return /(^|\/)\.aht-[^/]*$/.test(name);
}
