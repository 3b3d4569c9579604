import { basename } from "node:path";
import { BadInput } from "../../base/errors.ts";
import { byteSize, count } from "../../base/text.ts";
import { expandPath, realPath, typedFolder } from "../../base/typed_path.ts";
import { exportProject } from "../../features/archive/zip/export.ts";
import { importProject } from "../../features/archive/zip/import.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import { progressLine } from "../../frontends/cli/progress.ts";
import type { Terminal } from "../../frontends/cli/terminal.ts";
import { labelOf } from "../tether/report.ts";
import { arrow, putBackOutput } from "./report.ts";

export const exportZip: Handler = async (invocation) => {
  const { args, terminal } = invocation, context = await invocation.context();
  // The folder itself may be gone.
  const folder = realPath(expandPath(args.operands[0], context));
  const file = expandPath(args.one("out") ?? `./${basename(folder)}-history.zip`, context);
  const password = args.has("password") ? await passwordFrom(terminal, { twice: true }) : undefined;
  using progress = progressLine(terminal);
  const data = await exportProject(context, { folder, file, password, progress });
  return {
    data,
    text: (view) =>
      view.paragraphs(data.notes, [
        `Wrote ${count(data.sessions, "session")} of ${data.backends.map(labelOf).join(", ")} to ${view.path(file)} ` +
        `(${byteSize(data.bytes)}, ${data.encrypted ? "encrypted" : "not encrypted"}).`,
        `On the other computer: aht import ${view.word(basename(file))} --to PATH --apply`,
      ]),
  };
};

export const importZip: Handler = async (invocation) => {
  const { args, terminal } = invocation, context = await invocation.context();
  const folder = typedFolder(
    args.one("to") ?? args.fail("--to PATH is missing: the project's folder on this computer."),
    context,
  );
  const canAsk = args.has("password") || terminal.isInteractive || terminal.env.AHT_PASSWORD;
  using progress = progressLine(terminal);
  const data = await importProject(context, {
    file: expandPath(args.operands[0], context),
    folder,
    apply: args.has("apply"),
    steps: args.has("steps"),
    password: canAsk ? () => passwordFrom(terminal) : undefined,
    progress,
  });
  return putBackOutput(data, "import", (view) => arrow(view, data.from, folder));
};

/** Never from the command line, which other users can see and the shell remembers. */
async function passwordFrom(terminal: Terminal, { twice = false } = {}): Promise<string> {
  const typed = async (message: string) => {
    const answer = await (await import("@clack/prompts")).password({ message });
    return typeof answer === "string" ? answer : "";
  };
  const asking = !terminal.env.AHT_PASSWORD && terminal.isInteractive;
  const password = asking
    ? await typed("Password")
    : terminal.env.AHT_PASSWORD || (await terminal.input()).split(/\r?\n/)[0];
  if (!password) throw new BadInput("No password was given. Type one, or put it in AHT_PASSWORD or on standard input.");
  if (asking && twice && await typed("Once more") !== password) throw new BadInput("The two passwords differ.");
  return password;
}
