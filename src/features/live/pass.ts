import { join } from "node:path";
import { mtimeOf, stat, writeAtomic } from "../../base/files.ts";
import type { Context } from "../../projects/context.ts";
import { Registry } from "../../projects/registry.ts";
import type { Board } from "./rows.ts";
import { deliver, type Delivery } from "./deliver.ts";
import { LocalNews, type Notice, remoteNotices } from "./notices.ts";
import { readStores } from "./open.ts";

export interface Pass {
  notices: (Omit<Notice, "key"> & { delivered: Delivery[] })[];
  unreachable: Board["unreachable"];
}

/** The watcher checks every 30 seconds, so this makes every second check ask the other machines. */
const ASK_EVERY_MS = 45_000;

const askedFile = ({ dataFolder }: Context): string => join(dataFolder, "run", "machines-asked");

/** Whether any event could lead to a notice or a chime. */
export function areNoticesOn({ env, settings }: Context): boolean {
  const { notifications, notify_phone, chimes, notify_waiting, notify_finished, notify_limit } = settings;
  return !env.AHT_NO_NOTIFY &&
    (chimes || ((notifications || !!notify_phone) && (notify_waiting || notify_finished || notify_limit)));
}

/** No machine is contacted unasked unless a project has been handed to it. */
function machinesWithProjects(context: Context): string[] {
  const names = Object.keys(context.settings.remotes);
  const projects = names.length > 0 ? [...new Registry(context).projects.values()] : [];
  return names.filter((name) => projects.some(({ away }) => away?.remote === name));
}

/** Whether it is time to ask other machines about their sessions. */
export function areMachinesDue(context: Context): boolean {
  const asked = stat(askedFile(context));
  if (asked && Math.abs(context.now() - mtimeOf(asked)) < ASK_EVERY_MS) return false;
  return areNoticesOn(context) && machinesWithProjects(context).length > 0;
}

/** Looks once, here and on the machines that have a project, and delivers what is new. */
export async function noticePass(context: Context): Promise<Pass> {
  const tell = (notices: Notice[]) =>
    Promise.all(notices.map(async (notice) => {
      const { key: _, ...shown } = notice;
      return { ...shown, delivered: await deliver(context, notice) };
    }));
  const here = await tell(await new LocalNews(context).look(await readStores(context)));
  const names = machinesWithProjects(context);
  if (names.length === 0) return { notices: here, unreachable: [] };
  const { notices, unreachable } = await remoteNotices(context, names);
  const there = await tell(notices);
  writeAtomic(askedFile(context), "", { durable: false });
  return { notices: [...here, ...there], unreachable };
}
