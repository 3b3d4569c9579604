import type { Agent, FolderState, History, Lister, Session, Store } from "../agents/contract/agent.ts";
import { messageOf } from "../base/errors.ts";
import { type ItemName, nameOf } from "./claims.ts";

/** What one store holds at one moment, without the means to read any of it. */
export class Glance {
  protected constructor(
    readonly agent: Agent,
    readonly store: Store,
    readonly history: History,
    /** Why the store as a whole could not be read. Its history is then unknown, not empty. */
    readonly error?: string,
  ) {}

  static async at(agent: Agent, store: Store, lister: Lister): Promise<Glance> {
    try {
      const history = await lister.history(store);
      store.facts.save();
      store.listings?.save();
      return new Glance(agent, store, history);
    } catch (error) {
      return new Glance(agent, store, { sessions: [], folders: [] }, messageOf(error));
    }
  }

  nameOf(item: Session | FolderState): ItemName {
    return nameOf(this.agent.name, this.store.root, item);
  }

  /** What the user should know was passed over. */
  get problems(): string[] {
    const whole = this.error ? [`its store could not be read: ${this.error}`] : [];
    return [...whole, ...this.history.problems ?? []].map((problem) => `${this.agent.label}: ${problem}`);
  }
}
