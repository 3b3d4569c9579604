import type { Agent, Store } from "./contract/agent.ts";
import { inside } from "./contract/bundle.ts";

/** Where a member of the original aht's zip backup of a folder was in its store, if not at the usual place. */
export type MemberPlace = (store: Store, folder: string, name: string) => string | undefined;

const PARTICULAR: Readonly<Record<string, (() => Promise<{ place: MemberPlace }>) | undefined>> = {
  gemini: () => import("./drivers/gemini/zip_members.ts"),
  kimi: () => import("./drivers/kimi/zip_members.ts"),
  "kimi-code": () => import("./drivers/kimi/zip_members.ts"),
};

/** `name` is the member's without the agent's. Throws for one that would lead outside the store. */
export async function placeOfMember(agent: Agent, store: Store, folder: string, name: string): Promise<string> {
  const particular = (await PARTICULAR[agent.name]?.())?.place(store, folder, name);
  return particular ?? inside(store.root, ...(await agent.load()).keys(store, folder).slice(0, 1), name);
}
