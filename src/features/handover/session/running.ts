import { basename, join, posix, resolve } from "node:path";
import { liveSessions } from "../../../agents/shared/abilities.ts";
import type { LiveSession } from "../../../agents/contract/agent.ts";
import { inside } from "../../../agents/contract/bundle.ts";
import type { RemoteStore } from "../../../agents/contract/remote.ts";
import { agentNamed, AGENTS } from "../../../agents/mod.ts";
import { processesOf } from "../../../agents/shared/running.ts";
import { FileFacts } from "../../../base/file_facts.ts";
import { discard, writeAtomic } from "../../../base/files.ts";
import { thisBuild } from "../../../base/self.ts";
import { shellWord } from "../../../base/text.ts";
import type { Process } from "../../../platform/platform.ts";
import type { Context } from "../../../projects/context.ts";
import { ask, type Connection, SCRIPT_SHELL } from "../remote/connection.ts";
import type { TrackedProject } from "../entries.ts";
import type { RemoteMachine } from "../remote/machine.ts";
import { remoteStoreOf } from "../remote/store.ts";
import type { ProjectHistory } from "../remote_copy.ts";

export interface OpenSession extends Omit<LiveSession, "release"> {
  agent: string;
  /** On another machine: all its processes. */
  pids?: number[];
}

/** What runs in a folder. */
export interface Running {
  sessions: OpenSession[];
  others: Process[];
}

const SHELLS = /^-?(sh|bash|dash|zsh|fish|ksh|t?csh|nu)$/;
/** What aht's output may be piped into. */
const READERS = /^(jq|less|more|bat|tee|cat|head|tail|grep|rg|sed|[gm]?awk|wc|cut|tr|sort|uniq|column|pbcopy)$/;

/** A shell that waits for a command, or a terminal multiplexer. */
function isBystander({ name, args }: Process): boolean {
  const waits = SHELLS.test(basename(args[0] || name)) && args.slice(1).every((arg) => /^(-[il]+|--\w.*)$/.test(arg));
  return waits || name.startsWith("tmux");
}

/** Any aht on this machine, and what it copies with. What it has started for the user is not its own. */
function isAhtHere({ name, args, cwd = "/", parent }: Process, all: readonly Process[]): boolean {
  if (!/^(git|rsync|ssh)$/.test(name)) {
    return name === "aht" || args.some((arg) => resolve(cwd, arg) === thisBuild().main);
  }
  return all.some((other) => other.pid === parent && isAhtHere(other, all));
}

/** A script or a copy of any aht on another machine, also one that was cut, and all that it runs. */
function isAhtThere({ pid }: Process, all: readonly Process[]): boolean {
  const chain = ancestorsOf(pid, all);
  return all.some(({ pid, args }) =>
    chain.has(pid) && (args.join() === SCRIPT_SHELL.join() || (args.includes("rsync") && args.includes("--server")))
  );
}

function ancestorsOf(pid: number | undefined, all: readonly Process[]): Set<number> {
  const chain = new Set<number>();
  for (; pid && !chain.has(pid); pid = all.find((process) => process.pid === pid)?.parent) chain.add(pid);
  return chain;
}

/** What runs in a project on this machine, but for aht and what started this one. */
export async function runningHere(
  context: Context,
  { folder, entry }: TrackedProject,
  { surveys, holdings }: ProjectHistory,
): Promise<Running> {
  const { spelling, processes } = context.platform;
  const sessions: OpenSession[] = [];
  const ids = new Set(holdings.flatMap(({ item }) => "id" in item ? [item.id] : []));
  for (const survey of surveys) {
    for (const { release, ...live } of await survey.live()) {
      // The other machine may be a container or a second account, whose processes show here too.
      const cwd = live.pid && processes.get(live.pid)?.cwd || "";
      const isThere = spelling.contains(entry.away?.path ?? "", cwd);
      const ours = isThere
        ? spelling.contains(folder, cwd)
        : ids.has(live.session!) || spelling.contains(folder, live.folder ?? "");
      // One that can be released is only held by a server, and nobody is using it.
      if (ours && !release) sessions.push({ ...live, agent: survey.agent.name });
    }
  }
  const all = processes.all();
  const own = ancestorsOf(Deno.pid, all);
  const pids = sessions.flatMap(({ pid }) => pid ?? []);
  const others = all.filter((process) =>
    spelling.contains(folder, process.cwd ?? "") && !own.has(process.pid) && !isBystander(process) &&
    !isAhtHere(process, all) && !(own.has(process.parent) && READERS.test(process.name)) &&
    !pids.some((pid) => ancestorsOf(process.pid, all).has(pid) || ancestorsOf(pid, all).has(process.pid))
  );
  return { sessions, others };
}

async function processesThere(connection: Connection, folder: string): Promise<Process[]> {
  const pattern = `${shellWord(posix.join(folder, "/"))}*`;
  const reply = await ask(
    connection,
    "list processes",
    `
proc=/proc
if [ -d "$proc" ]; then
  for p in "$proc"/[0-9]*; do
    [ "$p" != "$proc/$$" ] && [ -O "$p" ] && cd -P "$p/cwd" 2>/dev/null || continue
    case $PWD/ in ${pattern})
      read -r status <"$p/stat" || continue
      printf '%s\\0%s\\0' "$status" "$PWD"; tr '\\0\\n' '\\n ' <"$p/cmdline"; printf '\\0';;
    esac
  done 2>/dev/null
else
  has lsof || fail "it has neither /proc nor lsof"
  listed=$(lsof -a -d cwd -u "$(id -u)" -Fpn 2>/dev/null)
  [ -n "$listed" ] && [ -n "$(ps -o ppid= -p $$)" ] || fail "lsof or ps did not list the running programs"
  printf '%s\\n' "$listed" | while IFS= read -r line; do
    case $line/ in
      p*) pid=\${line#p};;
      n${pattern})
        printf '%s (%s) S %s\\0%s\\0' "$pid" "$(ps -o ucomm= -p "$pid" | tr -d ' ')" $(ps -o ppid= -p "$pid") "\${line#n}"
        ps -o args= -p "$pid" | tr ' ' '\\n'; printf '\\0';;
    esac
  done
fi`,
  );
  return [...reply.matchAll(/(\d+) \(([^\0]*)\) \S (\d+)[^\0]*\0([^\0]*)\0([^\0]*)\0/g)]
    .map(([, pid, name, parent, cwd, args]) => ({
      pid: Number(pid),
      parent: Number(parent),
      name,
      cwd,
      args: args.trimEnd().split("\n"),
    }));
}

/** What runs at or below a folder of another machine. A state is known only for an agent that records its own. */
export async function runningThere(
  context: Context,
  connection: Connection,
  machine: RemoteMachine,
  folder = "/",
): Promise<Running> {
  const listed = await processesThere(connection, folder);
  const all = listed.filter((process) => !isBystander(process) && !isAhtThere(process, listed));
  const sessions: OpenSession[] = [];
  for (const { name: agent, programs, remote } of AGENTS) {
    if (!remote) continue;
    const { liveFiles } = await remote();
    const store = remoteStoreOf(context, machine, agentNamed(agent)!);
    const get = (pid: number) => all.find((process) => process.pid === pid);
    const platform = { ...store.platform, processes: { ...store.platform.processes, all: () => all, get } };
    const found = processesOf({ ...store, platform }, ...programs);
    const recorded = liveFiles && found.length > 0
      ? await recordedThere(connection, agent, { ...store, platform }, liveFiles)
      : [];
    const isLauncher = ({ parent }: Process) => !found.some(({ pid }) => ancestorsOf(parent, all).has(pid));
    for (const { pid, cwd } of found.filter(isLauncher)) {
      const pids = all.map((process) => process.pid).filter((other) => ancestorsOf(other, all).has(pid));
      sessions.push({
        state: "unknown",
        ...recorded.find((live) => pids.includes(live.pid!)),
        agent,
        pid,
        pids,
        folder: cwd,
      });
    }
  }
  return { sessions, others: all.filter(({ pid }) => !sessions.some(({ pids }) => pids!.includes(pid))) };
}

/** What an agent's driver makes of copies of the agent's own records of its processes. */
async function recordedThere(
  connection: Connection,
  agent: string,
  store: RemoteStore,
  pick: string,
): Promise<LiveSession[]> {
  const script = `take() { for name do [ -f "$name" ] && printf '%s\\0' "$name" && cat "$name" && printf '\\0'; done; }
cd ${shellWord(posix.dirname(store.root))} && ${pick}`;
  const reply = await ask(connection, "read states", script);
  const folder = Deno.makeTempDirSync({ prefix: "aht-live-" });
  try {
    for (const [, name, text] of reply.matchAll(/([^\0]+)\0([^\0]*)\0/g)) {
      writeAtomic(inside(folder, name), text, { durable: false });
    }
    const copy = { ...store, root: join(folder, posix.basename(store.root)), facts: new FileFacts(), knownFolders: [] };
    return await liveSessions(agentNamed(agent)!, copy, { sessions: [], folders: [] });
  } finally {
    discard(folder);
  }
}

export function sessionBlocker({ agent, pid, state }: OpenSession, where: string, fix: string): string {
  const facts = [pid && `process ${pid}`, state !== "unknown" && state].filter(Boolean).join(", ");
  return `${agentNamed(agent)!.label}: a session is open ${where}${facts && ` (${facts})`}. ${fix}`;
}

export function processBlockers(others: readonly Process[], where: string): string[] {
  const names = others.slice(0, 5).map(({ name, pid }) => `${name} (process ${pid})`).join(", ");
  return others.length > 0
    ? [`Still running in the folder ${where}: ${names}. End that, or pass --allow-processes.`]
    : [];
}

/** Every open session stands in the way, and so do other programs unless they are allowed. */
export function runningBlockers(
  { sessions, others }: Running,
  where: string,
  { allowProcesses }: { allowProcesses?: boolean },
): string[] {
  const open = sessions.map((session) => sessionBlocker(session, where, "Quit it first."));
  return allowProcesses ? open : [...open, ...processBlockers(others, where)];
}
