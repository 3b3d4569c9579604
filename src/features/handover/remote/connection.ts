import { Failure } from "../../../base/errors.ts";
import { failedWith, withOutput } from "../../../base/program_failures.ts";
import type { Ran } from "../../../base/programs.ts";
import type { Progress } from "../../../base/progress.ts";
import { excerpt } from "../../../base/text.ts";
import type { Context } from "../../../projects/context.ts";

/** No login to another machine has worked. */
export class OutOfReach extends Failure {}

/** A machine from the `remotes` setting. */
export interface Remote {
  name: string;
  /** As ssh takes it: a host from its configuration, or `user@host`. */
  ssh: string;
}

export interface Transfer {
  here: string;
  there: string;
  /** Relative to both folders, with `/`. A folder is made, and nothing below it is copied unless named too. */
  names: readonly string[];
  /** For a fetch: a folder here with earlier versions, so that only differences travel. */
  basis?: string;
  onBytes?(done: number): void;
}

/** All that aht can do on another machine. Whatever comes back is untrusted. */
export interface Connection extends AsyncDisposable {
  readonly remote: Remote;
  /** Runs a POSIX shell script. Use `ask`, which notices a reply that was cut short. */
  shell(script: string): Promise<Ran>;
  /** Copies files, links and folders into a folder that exists, with modes and times. Each file appears whole. */
  send(transfer: Transfer): Promise<void>;
  /** Copies regular files only, so the folder here never gets a link that a later write could follow. */
  fetch(transfer: Transfer): Promise<void>;
}

export interface Reach {
  /** A person is at the terminal, so ssh may ask for a passphrase or about a host key. */
  interactive?: boolean;
  progress?: Progress;
}

export function isSupported({ platform }: Context): boolean {
  return platform.name !== "windows";
}

/** Where programs often are, and a shell that ssh starts for a command does not look. */
export const WIDER_PATH = "$PATH:$HOME/.local/bin:$HOME/bin:/usr/local/bin:/opt/homebrew/bin";

/** Runs a script from its input. The last word tells aht's processes there from the user's. */
export const SCRIPT_SHELL = ["sh", "-s", "aht-script"];

const BEGIN = "AHT-BEGIN\n";
const END = "\nAHT-END\n";
/** Before a reason that a script gives itself. */
const FAILED = "AHT-FAILED ";
const LONGEST_REASON = 600;

/**
 * `as_user` takes on the variables of the user's own shell, which is where version managers put agents. Debian's profile
 * resets the PATH, so what sshd had put there goes back in front.
 */
const PRELUDE = `
given=$PATH; PATH=${WIDER_PATH}
fail() { printf '${FAILED}%s\\n' "$*" >&2; exit 1; }
has() { command -v "$1" >/dev/null 2>&1; }
as_user() {
  told=$("\${SHELL:-sh}" -l -i -c 'exec sh -c "echo AHT-ENV; export -p"' 2>/dev/null)
  case $told in *AHT-ENV*) command eval "\${told#*AHT-ENV}" 2>/dev/null;; esac
  dropped=$(IFS=:; for folder in $given; do case :$PATH: in (*:"$folder":*) ;; (*) printf %s: "$folder";; esac; done)
  PATH=$dropped${WIDER_PATH}
}
cd || exit`;

/** What a script prints on the other machine, run in the home there. Throws Failure unless it ran to its end. */
export async function ask(connection: Connection, doing: string, script: string): Promise<string> {
  // As one group, the shell runs nothing of a script that arrives cut, and no command can read the rest as its input.
  const { stdout, stderr } = await connection.shell(
    `{${PRELUDE}\nprintf '${BEGIN}'\n${script}\nprintf '${END}'\n} </dev/null\n`,
  );
  const begin = stdout.indexOf(BEGIN);
  if (begin >= 0 && stdout.endsWith(END)) return stdout.slice(begin + BEGIN.length, -END.length);
  const what = `Could not ${doing} on ${connection.remote.name}`;
  // A login that runs no script may say why instead.
  const [output, reason] = (begin < 0 ? stdout + stderr : stderr).split(FAILED);
  if (reason) throw new Failure(withOutput(`${what}: ${excerpt(reason, LONGEST_REASON)}.`, output));
  throw new Failure(output.trim() ? failedWith(what, output) : `${what}: the connection was cut.`);
}
