import { AGENTS } from "../../agents/mod.ts";
import { outsideAnySession } from "../../projects/agent_environment.ts";
import { messageOf } from "../../base/errors.ts";
import { shellWord } from "../../base/text.ts";
import { openWindow } from "../../platform/terminal_windows.ts";
import type { Context } from "../../projects/context.ts";
import { terminalChoices } from "./choices.ts";
import { ExitFile, isBackAtPrompt } from "./early_end.ts";
import { type Launch, lineOf, typeCommand, writeScript } from "./launch.ts";
import { ownTerminal, terminalNamed } from "./mod.ts";
import { Panes } from "./panes.ts";
import { kindOf, type Terminal } from "./terminal.ts";

export interface Opening extends Launch {
  folder: string;
  title?: string;
}

export interface OpenResult {
  /** If not, show `line` for the user to run. */
  opened: boolean;
  /** The terminal that it opened in. */
  terminal: string | null;
  line: string;
  /** Why a terminal that was tried did not open. */
  problem?: string;
  /** That the command ended as soon as it had started. */
  failure?: string;
}

/**
 * Runs a command in a new tab or window, outside any agent's session. The shell stays when it ends. The terminal is
 * `terminal_app`, else the one that aht runs in, else the desktop's, else a tmux that somebody is attached to.
 */
export async function openInTerminal(context: Context, opening: Opening): Promise<OpenResult> {
  const line = lineOf(context, opening);
  const terminal = await choose(context);
  if (!terminal) return { opened: false, terminal: null, line };
  try {
    const isApp = typeof terminal === "string";
    const label = isApp ? terminal : terminal.label;
    const hasEnded = await (isApp ? inWindow(context, terminal, opening) : inTab(context, terminal, opening));
    const [program] = opening.command;
    const name = AGENTS.find(({ programs }) => programs?.includes(program))?.label ?? program;
    const failure = `${name} ended as soon as it started. What it said is in ${label}.`;
    return { opened: true, terminal: label, line, ...hasEnded && { failure } };
  } catch (error) {
    return { opened: false, terminal: null, line, problem: messageOf(error) };
  }
}

async function choose(context: Context): Promise<Terminal | string | undefined> {
  const { chosen, used } = terminalChoices(context);
  const own = ownTerminal(context);
  if (own && (!chosen || kindOf(own.name) === chosen)) return own;
  if (used) return terminalNamed(context, used) ?? used;
  return [...(await Panes.read(context)).layouts].find(([, { shown }]) => shown)?.[0];
}

/** This and `inWindow` give whether the command has ended at once. */
async function inTab(context: Context, terminal: Terminal, opening: Opening): Promise<boolean> {
  const { title, folder, command } = opening;
  const { panes: [id] } = await terminal.open({ title, active: true, panes: [{ folder }] });
  await terminal.focus(id);
  if (command.length === 0) return false;
  const prompt = await typeCommand(context, { terminal, pane: { id } }, opening);
  // The user may close the tab meanwhile.
  return await isBackAtPrompt(terminal, id, prompt).catch(() => false);
}

async function inWindow(context: Context, app: string, opening: Opening): Promise<boolean> {
  using exit = new ExitFile(context);
  const line = lineOf(context, opening);
  const title = opening.title?.replace(/\p{Cc}/gu, " ");
  // Through the user's own shell, whose start-up files put the agents on the PATH.
  const script = () =>
    writeScript(
      context,
      [
        ...title ? [`printf '\\033]0;%s\\007' ${shellWord(title)}`] : [],
        `cd ${shellWord(opening.folder)}`,
        `"\${SHELL:-/bin/sh}" -i -c ${shellWord(`sh ${shellWord(writeScript(context, exit.around(line)))}`)}`,
        'exec "${SHELL:-/bin/sh}"',
      ].join("\n"),
    );
  await openWindow({ ...context, env: outsideAnySession(context.env) }, app, { line, title, script });
  return await exit.hasFailed();
}
