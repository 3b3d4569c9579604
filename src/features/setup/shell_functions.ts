import { join } from "node:path";
import { attempt } from "../../base/errors.ts";
import { lstat, readText, stat } from "../../base/files.ts";
import type { Shell } from "../../base/shells.ts";
import { tilde } from "../../base/text.ts";
import { SIGNATURE } from "../../platform/launchers.ts";
import { type StartUpFile, startUpFiles } from "../../platform/start_up_files.ts";
import type { Context } from "../../projects/context.ts";
import { changeText } from "./file_steps.ts";
import type { Installation } from "./installation.ts";
import { lastingScript, pathWord } from "./shell_init.ts";
import { leavesAlone, obstacleIn, withLine, withoutLines } from "./start_up_lines.ts";

const FUNCTIONS = "Shell functions";
/** Ends the one line that a start-up file gets. As a comment it also makes a CR before the line end harmless. */
const LINE_END = "# aht: shell functions";
const SCRIPT_NAMES: Record<Shell, string> = {
  bash: "functions.sh",
  zsh: "functions.sh",
  fish: "functions.fish",
  powershell: "functions.ps1",
};

function scriptOf({ dataFolder }: Context, shell: Shell): string {
  return join(dataFolder, "shell", SCRIPT_NAMES[shell]);
}

/** The line that loads the functions. It starts no program, and does nothing once aht is gone. */
export function loadingLine(context: Context, shell: Shell): string {
  const script = pathWord(context, shell, scriptOf(context, shell));
  if (shell === "fish") return `if test -r ${script}; source ${script}; end ${LINE_END}`;
  if (shell === "powershell") return `if (Test-Path -LiteralPath ${script}) { . ${script} } ${LINE_END}`;
  return `if [ -r ${script} ]; then . ${script}; fi ${LINE_END}`;
}

function scriptText(context: Context, shell: Shell): string {
  const text = [`# ${SIGNATURE}.`, ...lastingScript(context, shell), ""].join("\n");
  // Windows PowerShell reads a file without a byte order mark in the system's code page.
  if (shell === "powershell") return `\uFEFF${text}`;
  if (shell === "fish") return text;
  // Any sh may read ~/.profile.
  return `[ -n "\${BASH_VERSION:-}\${ZSH_VERSION:-}" ] || return 0\n${text}`;
}

function loadsFunctions(path: string): boolean {
  return attempt(() => readText(path))?.includes(LINE_END) ?? false;
}

/** The start-up files that do not load the functions. */
export function filesWithoutFunctions(context: Context): StartUpFile[] {
  const isInstalled = ({ shell, path }: StartUpFile) => loadsFunctions(path) && stat(scriptOf(context, shell));
  return startUpFiles(context).filter((file) => !isInstalled(file));
}

/** Keeps the functions in aht's own folder, and has each of the user's shells load them. */
export async function installShellFunctions(installation: Installation): Promise<void> {
  const { context } = installation.transaction;
  if (!context.settings.shell_functions) return await uninstallShellFunctions(installation);
  const files = startUpFiles(context);
  for (const [script, [{ shell }]] of Map.groupBy(files, ({ shell }) => scriptOf(context, shell))) {
    const text = scriptText(context, shell);
    await installation.put(FUNCTIONS, script, Boolean(lstat(script)), () => changeText(script, () => text));
  }
  for (const file of files) await addLoadingLine(installation, file);
}

async function addLoadingLine(installation: Installation, { shell, path }: StartUpFile): Promise<void> {
  const { context } = installation.transaction;
  const line = loadingLine(context, shell);
  const had = loadsFunctions(path);
  if (leavesAlone(installation, path, line)) return;
  const change = (text = "") => text.includes(line) ? text : withLine(withoutLines(text, LINE_END), line);
  const { status } = await installation.put(
    `Start-up line for ${shell}`,
    path,
    had,
    () => changeText(path, change, 0o644),
  );
  if (status !== "failed") installation.startUpFiles.add(path);
  if (status === "added") installation.notes.push("The shell functions are at work in new terminals.");
}

/** Removes what `installShellFunctions` wrote. A line that has to stay does no harm without its script. */
export async function uninstallShellFunctions(installation: Installation): Promise<void> {
  const { context } = installation.transaction;
  const paths = new Set([...installation.startUpFiles, ...startUpFiles(context).map(({ path }) => path)]);
  for (const path of paths) await removeLoadingLine(installation, path);
  for (const name of new Set(Object.values(SCRIPT_NAMES))) {
    const script = join(context.dataFolder, "shell", name);
    await installation.remove(FUNCTIONS, script, () => changeText(script, () => undefined));
  }
}

async function removeLoadingLine(installation: Installation, path: string): Promise<void> {
  installation.startUpFiles.delete(path);
  if (!loadsFunctions(path)) return;
  const obstacle = obstacleIn(path);
  if (obstacle) {
    const shown = tilde(path, installation.transaction.context.home);
    installation.notes.push(`${shown} ${obstacle}, so aht's line stays in it. It does nothing now.`);
    return;
  }
  const change = (text = "") => {
    const rest = withoutLines(text, LINE_END);
    return rest === "" && installation.created.has(path) ? undefined : rest;
  };
  await installation.remove("Start-up line", path, () => changeText(path, change), { keepRecord: true });
}
