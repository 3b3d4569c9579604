import { Failure } from "../../base/errors.ts";
import { failedWith } from "../../base/program_failures.ts";
import { run } from "../../base/programs.ts";
import type { Notices } from "../contract/notices.ts";
import { isOnDesktop } from "./dialogs.ts";

/** The texts come in variables, so none is ever read as PowerShell. It prints a word when the notice is clicked. */
const SCRIPT = [
  "Add-Type -AssemblyName System.Windows.Forms, System.Drawing",
  "$icon = New-Object System.Windows.Forms.NotifyIcon",
  "$icon.Icon = [System.Drawing.SystemIcons]::Information",
  "$icon.Visible = $true",
  "$icon.add_BalloonTipClicked({ [Console]::Write('clicked'); [System.Windows.Forms.Application]::ExitThread() })",
  "$timer = New-Object System.Windows.Forms.Timer -Property @{ Interval = [int]$env:AHT_STAY; Enabled = $true }",
  "$timer.add_Tick({ [System.Windows.Forms.Application]::ExitThread() })",
  "$icon.ShowBalloonTip(10000, $env:AHT_HEADING, $env:AHT_TEXT, 'None')",
  "[System.Windows.Forms.Application]::Run()",
  "$icon.Dispose()",
].join("; ");

export const notices: Notices = {
  available: isOnDesktop,
  async show({ heading, text }, env, click) {
    const values = { AHT_HEADING: heading, AHT_TEXT: text || heading, AHT_STAY: click ? "60000" : "5000" };
    const command = ["powershell.exe", "-NoProfile", "-NonInteractive", "-WindowStyle", "Hidden", "-Command", SCRIPT];
    const { ok, stdout, stderr } = await run(command, { env: { ...env, ...values } });
    if (!ok) throw new Failure(failedWith("PowerShell could not show the notice", stderr));
    if (click && stdout.includes("clicked")) await run(click.command, { env });
  },
};
