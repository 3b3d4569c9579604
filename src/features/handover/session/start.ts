import { posix } from "node:path";
import type { Agent } from "../../../agents/contract/agent.ts";
import type { PackedSession } from "../../../agents/contract/bundle.ts";
import type { AgentRemote, Arrival } from "../../../agents/contract/remote.ts";
import { Failure } from "../../../base/errors.ts";
import { mask } from "../../../base/mask.ts";
import { failedWith, withOutput } from "../../../base/program_failures.ts";
import { shellWord } from "../../../base/text.ts";
import { openStore, rootsOf } from "../../../projects/stores.ts";
import { nameAway } from "../../terminals/names.ts";
import type { Briefing } from "./arrival.ts";
import { ask } from "../remote/connection.ts";
import { editThere, multiplexerOf, writeScript } from "../remote/machine.ts";
import { safeId } from "../record.ts";
import type { PackedItem } from "../history/send.ts";
import { remoteStoreOf } from "../remote/store.ts";
import type { RemoteCopy } from "../remote_copy.ts";
import { matchVersion } from "./versions.ts";

/** What to open there: a session, or a new one of an agent. */
export interface Choice {
  agent: Agent;
  packed?: PackedItem<PackedSession>;
}

/** Seconds to wait for the prompt to show in the agent's history, and for that when a question is expected instead. */
const PATIENCE = 60;
const BRIEF_PATIENCE = 10;

export function windowOf({ folder, id }: RemoteCopy): string {
  return `aht-${posix.basename(folder).replace(/[^\w-]+/g, "-").slice(0, 24)}-${safeId(id).slice(0, 6)}`;
}

export interface Started {
  notes: string[];
  /** What the user has to do before the agent takes up its prompt. */
  leftToYou?: string;
}

/** Opens the session in tmux there, unless an interrupted run has, and sees its prompt arrive. */
export async function startSession(copy: RemoteCopy, { agent, packed }: Choice, briefing: Briefing): Promise<Started> {
  const { context, remote, machine } = copy;
  const ability = await agent.remote!();
  const notes = await matchVersion(copy, agent);
  const here = packed?.survey.store ?? openStore(context, agent, rootsOf(context, agent)[0].root);
  const folder = packed?.to ?? copy.there;
  const arrival: Arrival = {
    launcher: await agent.launcher!(),
    store: remoteStoreOf(context, machine, agent),
    folder,
    session: packed?.item,
    prompt: briefing.prompt,
    name: context.settings.tab_names && briefing.title ? nameAway(briefing.title, remote.name) : undefined,
    trusted: context.settings.handover_carry_trust && (ability.trusts?.(here, copy.homeward.apply(folder)) ?? true),
    settings: context.settings,
  };
  copy.progress(`Starting ${agent.label} on ${remote.name}`);
  if (arrival.trusted && ability.trustFile) {
    for (const path of new Set([copy.there, folder])) {
      if (ability.trusts!(here, copy.homeward.apply(path))) {
        await editThere(copy.connection, ability.trustFile(arrival.store, path));
      }
    }
  }

  const script = startScript(copy, ability, arrival, briefing.name);
  const [, outcome, screen = ""] = /^(\w*)\n?(.*)$/s.exec(await ask(copy.connection, `start ${agent.label}`, script))!;
  if (outcome === "ended") {
    const what = `The project is on ${remote.name}, but ${agent.label} ended as soon as it started`;
    throw new Failure(
      `${failedWith(what, mask(screen))}\n` +
        "Run the same command again once that is put right, or take the project back with aht reclaim.",
    );
  }
  if (outcome === "told") return { notes };
  const waits = `${agent.label} has not taken up its prompt yet, and will once you answer it with aht attach.`;
  return {
    notes,
    leftToYou: arrival.trusted
      ? withOutput(waits, mask(screen))
      : `${waits} It may be asking whether to trust the folder.`,
  };
}

/** Prints `told`, `waiting` or `ended`, and for the last two the screen. */
function startScript(copy: RemoteCopy, ability: AgentRemote, arrival: Arrival, mark: string): string {
  const { folder, store, prompt, trusted } = arrival;
  const opening = ability.open(arrival);
  const history = ability.rows ? store.root : posix.dirname(store.root);
  const mux = multiplexerOf(copy.machine)!;
  const window = windowOf(copy);
  const pane = shellWord(`=${window}:`);
  const [start, typist, variables, said, screen] = ["start.sh", "type.sh", "variables", "prompt", "screen"]
    .map((name) => shellWord(posix.join(copy.workThere, name)));
  const settings = Object.entries(opening.env ?? {}).map(([name, value]) => `export ${name}=${shellWord(value)}`);
  // A tmux server that is already running would give the session its own variables.
  const inWindow = `keep="$TERM" server="$TMUX" pane="$TMUX_PANE"
command . ${variables} 2>/dev/null; rm -f ${variables}
export TERM="$keep" TMUX="$server" TMUX_PANE="$pane"
${settings.join("\n")}
trap : INT
(mkdir -p ${shellWord(folder)} && cd ${shellWord(folder)} && exec ${opening.command.map(shellWord).join(" ")})
umask 077; ${mux} capture-pane -p -J -t "$pane" >${screen}
`;
  const isTold = `[ -n "$(find ${shellWord(history)}/ -type f -newer ${start} -exec grep -lF ${
    shellWord(mark)
  } {} + 2>/dev/null)" ]`;
  const isOpen = `${mux} has-session -t ${shellWord(`=${window}`)} 2>/dev/null`;
  // It waits for as long as it takes, so a prompt outlasts a question that comes first.
  const shows = (pattern?: string) =>
    pattern ? `${mux} capture-pane -p -t ${pane} | grep -qE ${shellWord(pattern)}` : "false";
  // An interface that is still starting can drop what is pasted, so it is pasted again if no trace of it shows.
  const trace = `${mark.slice(-9)}|\\[[Pp]aste|Queued`;
  const typing = `for round in 1 2 3; do
  seen=0
  while [ $seen -lt 4 ]; do
    ${isOpen} || break 2; sleep 0.3
    if ${shows(opening.typeWhen)} && ! ${shows(opening.typeUnless)}; then seen=$((seen + 1)); else seen=0; fi
  done
  ${isTold} && break
  ${mux} load-buffer -b ${window} ${said} && ${mux} paste-buffer -d -p -b ${window} -t ${pane} || break
  for pause in 1 2 3; do sleep $pause; ${isTold} && break 2; ${mux} send-keys -t ${pane} Enter; done
  sleep 2; ${shows(trace)} && break
done
rm -f ${said}
`;
  const typed = opening.typeWhen !== undefined;
  return `as_user
if ! ${isOpen} && ! { grep -qsF ${shellWord(mark)} ${start} && ${isTold}; }; then
  ${writeScript(start, `# ${mark}\n${inWindow}`)}
  ${typed ? `${writeScript(said, prompt)}\n${writeScript(typist, typing)}` : ""}
  (umask 077; export -p >${variables}); rm -f ${screen}
  ${mux} new-session -d -s ${window} -x 160 -y 48 sh ${start} >&2 || fail "${mux} failed"
  ${typed ? `nohup sh ${typist} >/dev/null 2>&1 &` : ""}
fi
n=0
until ${isTold} && echo told; do
  ${isOpen} || { echo ended; cat ${screen} 2>/dev/null; break; }
  [ $((n += 1)) -le ${
    (trusted ? PATIENCE : BRIEF_PATIENCE) * 10
  } ] || { echo waiting; ${mux} capture-pane -p -t ${pane}; break; }
  sleep 0.1
done`;
}
