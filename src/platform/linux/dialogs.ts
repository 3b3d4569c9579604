import { findProgram, run } from "../../base/programs.ts";
import type { Environment } from "../../base/typed_path.ts";
import type { Dialogs } from "../contract/dialogs.ts";

const NO_DISPLAY = /(open|connect to) display/i;

export const hasDisplay = (env: Environment): boolean => Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);

function program(env: Environment): string | undefined {
  const names = /KDE/.test(env.XDG_CURRENT_DESKTOP ?? "") ? ["kdialog", "zenity"] : ["zenity", "kdialog"];
  return hasDisplay(env) ? names.find((name) => findProgram(name, env)) : undefined;
}

/** A systemd service starts before the desktop does, which hands its display to systemd later. */
async function withDisplay(env: Environment): Promise<Environment> {
  if (!env.INVOCATION_ID) return env;
  const { stdout } = await run(["systemctl", "--user", "show-environment"], { env, timeoutMs: 5000 });
  const found = stdout.matchAll(/^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_CURRENT_DESKTOP)=(.*)$/gm);
  return { ...env, ...Object.fromEntries(found.map(([, name, value]) => [name, value])) };
}

export const dialogs: Dialogs = {
  program,
  withDesktop: withDisplay,
  async show({ text, yes, no, later }, inherited, signal) {
    const env = await withDisplay(inherited), name = program(env);
    if (name === "zenity") {
      // zenity exits 1 for Cancel, a closed window and a missing display alike. Only an extra button prints its label.
      const buttons = [`--ok-label=${yes}`, `--cancel-label=${later}`, `--extra-button=${no}`];
      const command = [name, "--question", "--no-markup", "--title=aht", "--width=480", `--text=${text}`, ...buttons];
      const { ok, stdout, stderr } = await run(command, { env, signal });
      if (!ok && NO_DISPLAY.test(stderr)) return null;
      return ok ? true : stdout.trim() === no ? false : undefined;
    }
    if (name === undefined) return null;
    // kdialog guesses whether text is HTML and reads backslashes, so it gets HTML with neither left to interpret.
    const html = `<qt>${text.replace(/[&<>\\]/g, (sign) => `&#${sign.charCodeAt(0)};`).replaceAll("\n", "<br>")}</qt>`;
    const buttons = ["--yes-label", yes, "--no-label", no, "--cancel-label", later];
    const { code, stderr } = await run([name, "--title", "aht", "--yesnocancel", html, ...buttons], { env, signal });
    if (code !== 0 && NO_DISPLAY.test(stderr)) return null;
    return code === 0 ? true : code === 1 && !/display|unknown option/i.test(stderr) ? false : undefined;
  },
};
