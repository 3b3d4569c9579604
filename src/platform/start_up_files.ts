import { join } from "node:path";
import { attempt } from "../base/errors.ts";
import { lstat, readText } from "../base/files.ts";
import { findProgram } from "../base/programs.ts";
import type { Shell } from "../base/shells.ts";
import type { Account } from "./autostart.ts";

/** A file that a shell reads when it starts. It may not exist yet. */
export interface StartUpFile {
  shell: Shell;
  path: string;
}

const exists = (path: string): boolean => attempt(() => lstat(path)) !== undefined;

/** The start-up files of the user's login shell, and of each other shell that they have set up. */
export function startUpFiles(account: Account): StartUpFile[] {
  const usual = { linux: "bash", macos: "zsh", windows: undefined }[account.platform.name];
  const login = account.env.SHELL?.split(/[\\/]/).at(-1)?.replace(/\.exe$/, "") || usual;
  const files: Record<Shell, string[]> = {
    bash: bashFiles(account, login === "bash"),
    zsh: zshFiles(account, login === "zsh"),
    fish: fishFiles(account, login === "fish"),
    powershell: powerShellFiles(account),
  };
  return Object.entries(files).flatMap(([shell, paths]) => paths.map((path) => ({ shell: shell as Shell, path })));
}

/** ssh and Terminal on macOS start login shells. Those read the first of three files that exists, and no `.bashrc`. */
function bashFiles({ home }: Account, isLoginShell: boolean): string[] {
  const bashrc = join(home, ".bashrc");
  const ownProfile = [".bash_profile", ".bash_login"].map((name) => join(home, name)).find(exists);
  const profile = ownProfile ?? join(home, ".profile");
  const readsBashrc = /^[^#\n]*\.bashrc\b/m.test(attempt(() => readText(profile)) ?? "");
  const needsProfile = (isLoginShell || ownProfile !== undefined) && !readsBashrc;
  const needsBashrc = isLoginShell || exists(bashrc);
  return [...needsBashrc ? [bashrc] : [], ...needsProfile ? [profile] : []];
}

function zshFiles({ home, env }: Account, isLoginShell: boolean): string[] {
  const zshrc = join(env.ZDOTDIR || home, ".zshrc");
  return isLoginShell || exists(zshrc) ? [zshrc] : [];
}

function fishFiles({ home, env }: Account, isLoginShell: boolean): string[] {
  const config = join(env.XDG_CONFIG_HOME || join(home, ".config"), "fish", "config.fish");
  return isLoginShell || exists(config) ? [config] : [];
}

/** Windows PowerShell runs no scripts by default, so a profile made for it would be an error at every start. */
function powerShellFiles({ home, env, platform }: Account): string[] {
  const name = "Microsoft.PowerShell_profile.ps1";
  const isInstalled = findProgram("pwsh", env) !== undefined;
  if (platform.name !== "windows") {
    const profile = join(env.XDG_CONFIG_HOME || join(home, ".config"), "powershell", name);
    return exists(profile) || /\bpwsh$/.test(env.SHELL ?? "") ? [profile] : [];
  }
  const redirected = platform.documentFolders().filter((folder) => folder.endsWith("Documents") && exists(folder));
  return [join(home, "Documents"), ...redirected].flatMap((documents) => {
    const current = join(documents, "PowerShell", name);
    const builtIn = join(documents, "WindowsPowerShell", name);
    return [...isInstalled || exists(current) ? [current] : [], ...exists(builtIn) ? [builtIn] : []];
  });
}
