import { printable } from "../../base/text.ts";
import { createFullContext } from "../../features/archive/full_context.ts";
import type { Context, Question } from "../../projects/context.ts";
import type { Terminal } from "./terminal.ts";

/** A context whose questions go to the terminal if a person is at it, and otherwise to the system's dialog. */
export function contextFor(terminal: Pick<Terminal, "env" | "cwd" | "isInteractive">): Context {
  const context: Context = createFullContext(
    terminal.env,
    terminal.cwd,
    async (question) => {
      const seconds = context.settings.dialog_timeout;
      if (terminal.isInteractive) return await askOnTerminal(question, seconds);
      return await (await import("../../platform/dialogs.ts")).askByDialog(
        context,
        question,
        AbortSignal.timeout(seconds * 1000),
      );
    },
  );
  return context;
}

async function askOnTerminal(
  { title, details, yes, no }: Question,
  timeoutSeconds: number,
): Promise<boolean | undefined> {
  const { confirm, isCancel } = await import("@clack/prompts");
  const message = [title, ...details.map((line) => `   ${line}`)].map(printable).join("\n");
  const answer = await confirm({
    message,
    active: yes,
    inactive: no,
    signal: AbortSignal.timeout(timeoutSeconds * 1000),
  });
  return isCancel(answer) ? undefined : answer;
}
