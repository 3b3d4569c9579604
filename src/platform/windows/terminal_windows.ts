import { Buffer } from "node:buffer";
import { findProgram, mustRun } from "../../base/programs.ts";
import { wordFor } from "../../base/shells.ts";
import type { TerminalWindows } from "../contract/terminal_windows.ts";

const WINDOWS_TERMINAL = "Windows Terminal";

export const terminalWindows: TerminalWindows = {
  // wt.exe is an app alias, which cannot be examined as a file.
  installed: (env) =>
    env.SSH_CONNECTION ? [] : [...env.WT_SESSION || findProgram("wt", env) ? [WINDOWS_TERMINAL] : [], "PowerShell"],
  async open(app, { line, title }, env) {
    const shell = findProgram("pwsh", env) ? "pwsh.exe" : "powershell.exe";
    const text = (title ? `$Host.UI.RawUI.WindowTitle = ${wordFor("powershell", title)}; ` : "") + line;
    // Encoded, because Windows Terminal would split the line at each semicolon.
    const flags = ["-NoExit", "-EncodedCommand", Buffer.from(text, "utf16le").toString("base64")];
    const command = /^(wt|windows ?terminal)(\.exe)?$/i.test(app)
      ? ["wt.exe", "-w", "0", "new-tab", shell, ...flags]
      : [shell, "-NoProfile", "-Command", `Start-Process ${shell} -ArgumentList '${flags.join(" ")}'`];
    await mustRun(command, { env });
  },
};
