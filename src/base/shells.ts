import { shellWord } from "./text.ts";

export const SHELLS = ["bash", "zsh", "fish", "powershell"] as const;
export type Shell = (typeof SHELLS)[number];
/** What runs a hook on Windows. Claude Code takes Git Bash where it finds one, and PowerShell elsewhere. */
export type HookShell = Shell | "bash or powershell";

/** One word for a shell, whatever it holds. PowerShell takes curly quotes for straight ones. */
export function wordFor(shell: Shell, word: string): string {
  if (shell === "fish") return `'${word.replace(/[\\']/g, "\\$&")}'`;
  return shell === "powershell" ? `'${word.replace(/['‘’‚‛]/g, "$&$&")}'` : shellWord(word);
}

/** A command line for a shell. */
export function lineFor(shell: Shell, command: readonly string[]): string {
  return (shell === "powershell" ? "& " : "") + command.map((word) => wordFor(shell, word)).join(" ");
}
