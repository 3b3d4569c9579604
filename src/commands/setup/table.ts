import { SHELLS } from "../../base/shells.ts";
import { APPLY, type CommandGroup } from "../../frontends/cli/command.ts";

export const setup: CommandGroup = {
  title: "Set up and watch",
  commands: [
    {
      name: "setup",
      summary: "Find your agents and projects, then install aht and track them",
      details: "On a terminal it shows what it found and asks. Elsewhere it only shows, unless --apply is given.",
      flags: { apply: APPLY },
      load: async () => (await import("./first_run.ts")).setup,
    },
    {
      name: "preflight",
      summary: "Show what setup would find and do, and change nothing",
      load: async () => (await import("./first_run.ts")).preflight,
    },
    {
      name: "install",
      summary: "Start the watcher at login, add the hooks and shell functions, and put aht on the PATH",
      details: "Run it again after you have installed another agent. It changes only what is missing.",
      flags: {
        src: { value: "FOLDER", help: "Copy the build in this folder into aht's data folder, and install that" },
      },
      load: async () => (await import("./install.ts")).install,
    },
    {
      name: "uninstall",
      summary: "Take back what install did. History and backups stay",
      flags: {
        "remove-icons": { help: "Also take the badges off every folder" },
        purge: { help: "Also delete aht's settings, its list of projects, its caches and its log" },
      },
      load: async () => (await import("./install.ts")).uninstall,
    },
    {
      name: "watch",
      summary: "Follow moves and copies as they happen, until stopped",
      flags: {
        detach: { help: "Start it in the background, and return" },
        stop: { help: "Stop the watcher that is running" },
        supervised: { help: "For service managers: exit with 1, to be restarted, when aht has been upgraded" },
      },
      load: async () => (await import("./watch.ts")).watch,
    },
    {
      name: "pause",
      summary: "Have the watcher do nothing for now. Hooks still protect",
      load: async () => (await import("./control.ts")).pause,
    },
    {
      name: "resume",
      summary: "Have the watcher go on, and catch up",
      load: async () => (await import("./control.ts")).resume,
    },
    {
      name: "reload",
      summary: "Have the watcher read its settings and look at everything again",
      load: async () => (await import("./control.ts")).reload,
    },
    {
      name: "shell-init",
      summary: "Print shell functions that relink a moved folder before an agent looks",
      details: 'aht install loads them for you. By hand: eval "$(aht shell-init bash)", or the same for zsh. ' +
        "For fish: aht shell-init fish | source. For PowerShell: aht shell-init powershell | Out-String | Invoke-Expression.",
      operands: ["SHELL"],
      choices: SHELLS,
      load: async () => (await import("./shell.ts")).shellInit,
    },
    {
      name: "hook",
      summary: "What agents call at a session's start, with JSON on standard input",
      flags: {
        agent: { value: "NAME", help: "The agent in whose settings the hook is" },
        shell: { help: "Called by a shell function, for the working folder, with no input" },
      },
      neverFails: true,
      load: async () => (await import("./hook.ts")).hook,
    },
  ],
};
