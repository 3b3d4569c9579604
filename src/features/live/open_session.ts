import type { Session } from "../../agents/contract/agent.ts";
import type { LiveDetail } from "../../agents/shared/running.ts";
import type { Survey } from "../../projects/stores.ts";

/** A session that is open on this machine. Its texts are not masked. */
export interface OpenSession extends Omit<LiveDetail, "release" | "likely"> {
  survey: Survey;
  /** Its entry in the store, which it has from its first prompt on. */
  stored?: Session;
  /** Where its folder is today. */
  project?: string;
  /** `pid` serves other sessions too, and the process that shows this one cannot be told. */
  shared: boolean;
}
