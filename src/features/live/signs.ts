// A sign is a session's state as a hook has reported it. Hooks run inside the agent's turn, so this file loads little.
import { join } from "node:path";
import type { HookSign } from "../../agents/shared/hook_input.ts";
import { attempt } from "../../base/errors.ts";
import { discard, list, readText, writeAtomic } from "../../base/files.ts";
import { parseObject } from "../../base/json.ts";
import { excerpt } from "../../base/text.ts";
import { DAY } from "../../base/time.ts";
import { currentPlatform } from "../../platform/mod.ts";
import type { Whereabouts } from "../../projects/whereabouts.ts";

export interface Sign extends HookSign {
  version: 1;
  at: number;
  /** The processes above the hook, nearest first. One of them is the agent. */
  pids: number[];
}

/** A hook may be started through a shell and a launcher. */
const ANCESTORS = 3;
const KEPT_MS = 30 * DAY;
export const LONGEST_REASON = 120;

export const signsFolder = ({ dataFolder }: Whereabouts): string => join(dataFolder, "run", "states");

/** Replaces a session's last sign. One that cannot be written must not keep the hook from its other work. */
export async function recordSign(whereabouts: Whereabouts, told: HookSign): Promise<void> {
  const { processes } = currentPlatform(whereabouts.home, whereabouts.env);
  const pids = [Deno.ppid];
  const parentOf = (pid: number) => attempt(() => processes.get(pid)?.parent);
  while (pids.length < ANCESTORS) {
    const parent = parentOf(pids.at(-1)!);
    if (!parent) break;
    pids.push(parent);
  }
  const waitingFor = told.waitingFor &&
    excerpt((await import("../../base/mask.ts")).mask(told.waitingFor), LONGEST_REASON);
  const sign: Sign = { version: 1, ...told, waitingFor, at: Date.now(), pids };
  const name = `${told.agent}-${told.session.replace(/[^\w-]/g, "_").slice(0, 100)}.json`;
  attempt(() => writeAtomic(join(signsFolder(whereabouts), name), JSON.stringify(sign), { durable: false }));
}

/** Each session's last sign, the latest first. They outlive their sessions, so check the process. */
export function readSigns(whereabouts: Whereabouts): Sign[] {
  const folder = signsFolder(whereabouts);
  return list(folder).filter(({ name }) => name.endsWith(".json")).flatMap(({ name }): Sign[] => {
    const sign = parseObject(attempt(() => readText(join(folder, name))));
    if (sign?.at < Date.now() - KEPT_MS) attempt(() => discard(join(folder, name)));
    return sign?.version === 1 && Array.isArray(sign.pids) ? [sign] : [];
  }).sort((a, b) => b.at - a.at);
}
