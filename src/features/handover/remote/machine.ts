import { posix } from "node:path";
import { AGENTS } from "../../../agents/mod.ts";
import type { SharedFile } from "../../../agents/contract/remote.ts";
import { Failure } from "../../../base/errors.ts";
import { shellWord } from "../../../base/text.ts";
import { ask, type Connection } from "./connection.ts";

/** What another machine is like. */
export interface RemoteMachine {
  home: string;
  /** The variables that can move an agent's store. */
  env: Record<string, string>;
  /** Those of the wanted programs that it has. */
  programs: Set<string>;
  /** The wanted paths with their links resolved, which is how agents record folders. */
  paths: string[];
  /** The hidden names in the home that are links, as an agent's home may be. */
  links: { from: string; to: string }[];
}

/** A path there as a shell word. One that is not absolute is relative to the home. */
function remoteWord(path: string): string {
  return path.startsWith("/") ? shellWord(path) : `"$HOME"/${shellWord(path.replace(/^~(\/|$)/, ""))}`;
}

export async function probe(
  connection: Connection,
  programs: readonly string[],
  paths: readonly string[] = [],
): Promise<RemoteMachine> {
  const reply = await ask(
    connection,
    "look around",
    `as_user
real() (
  at=$1 rest=
  while [ ! -d "$at" ]; do rest=/\${at##*/}$rest; at=\${at%/*}; at=\${at:-/}; done
  cd -P "$at" && printf '%s\\0' "$PWD$rest"
)
for path in "$HOME" ${paths.map(remoteWord).join(" ")}; do real "$path" || exit; done
for program in ${programs.map(shellWord).join(" ")}; do has "$program" && printf '%s ' "$program"; done
printf '\\0'
env | grep -E '^[A-Z_]+_(HOME|DIR|DB)=/'
printf '\\0'
for link in "$HOME"/.[!.]*; do [ ! -L "$link" ] || printf '%s\\n' "\${link##*/}$(readlink -f "$link" 2>/dev/null)"; done`,
  );
  const fields = reply.split("\0");
  const [found = "", variables = "", links = ""] = fields.slice(paths.length + 1);
  const [home, ...resolved] = fields.slice(0, paths.length + 1).map((path) => posix.resolve("/", path));
  if (fields.length !== paths.length + 4) {
    throw new Failure(`${connection.remote.name} gave a reply that makes no sense.`);
  }
  return {
    home,
    paths: resolved,
    links: [...links.matchAll(/^([^/\n]+)(\/.*)$/gm)].map(([, name, to]) => ({ from: posix.join(home, name), to })),
    programs: new Set(found.split(" ")),
    env: Object.fromEntries(variables.matchAll(/^(\w+)=(.*)$/gm).map(([, name, value]) => [name, value])),
  };
}

export const MULTIPLEXERS = ["tmux", "byobu-tmux"];
export const AGENT_PROGRAMS = AGENTS.filter(({ remote }) => remote).map(({ programs }) => programs[0]);

/** The program that keeps a session alive there. byobu's takes tmux's arguments. */
export function multiplexerOf({ programs }: RemoteMachine): string | undefined {
  return MULTIPLEXERS.find((name) => programs.has(name));
}

/** A script that writes text to a file in one step. `path` is a shell word. */
export function writeScript(path: string, text: string): string {
  return `mkdir -p "$(dirname ${path})" && (umask 077; printf %s ${shellWord(text)} >${path}.aht-tmp) &&
  mv -f ${path}.aht-tmp ${path} || exit`;
}

/** Changes a file that an agent there writes too. It can hold a login, so it is only ever in memory here. */
export async function editThere(
  connection: Connection,
  { path, lock, edit }: SharedFile,
): Promise<void> {
  const file = shellWord(path);
  const sum = `"$(cksum 2>/dev/null <${file})"`;
  const read = `{ echo ${sum}; } 2>/dev/null; [ ! -e ${file} ] || cat ${file} || exit`;
  for (let tries = 0; tries < 5; tries++) {
    const [, seen, text] = /^(.*?)\n(.*)$/s.exec(await ask(connection, `read ${path}`, read)) ?? ["", "", ""];
    const edited = edit(text);
    if (edited === text) return;
    const held = lock && shellWord(lock);
    const script = `${
      held ? `if mkdir ${held} 2>/dev/null; then trap ${shellWord(`rmdir ${held}`)} EXIT; else sleep 1; fi` : ""
    }
if [ ${sum} = ${shellWord(seen)} ]; then
  target=$(readlink -f ${file} 2>/dev/null) || target=${file}
  ${writeScript('"$target"', edited)}
  printf done
fi 2>/dev/null`;
    if (await ask(connection, `write ${path}`, script) === "done") return;
  }
  throw new Failure(`${path} on ${connection.remote.name} could not be written.`);
}
