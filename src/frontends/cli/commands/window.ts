import { attempt } from "../../../base/errors.ts";
import { task } from "../../../commands/contract/work.ts";
import { openAsApp } from "../../../platform/browser.ts";
import type { Context } from "../../../projects/context.ts";
import { serveWindow, type WindowServer } from "../../window/server.ts";
import { window } from "./specs.ts";

export const openWindow = task(window, async ({ context, input, terminal }) => {
  const server = serveWindow(context);
  const view = input.corner ? "corner" : "main";
  if (!input.noOpen) {
    const advice = openViews(context, server, view)
      ? "The window is open. If you do not see it, use the address below."
      : "No desktop with a browser was found. Open the address below.";
    terminal?.say(`${advice} It works once.`);
  }
  const url = server.invite(view);
  terminal?.write(`${terminal.wantsJson ? JSON.stringify({ url }) : url}\n`);
  await server.finished;
  return { data: { stopped: true }, effects: { changes: ["served the window"] }, view: () => [] };
});

/** False if there is no browser. */
function openViews(context: Context, server: WindowServer, view: "main" | "corner"): boolean {
  if (!openAsApp(context, server.invite(view))) return false;
  // The window reports a broken settings file itself.
  const wantsCorner = attempt(() => context.settings.session_corner);
  if (view === "main" && wantsCorner) openAsApp(context, server.invite("corner"));
  return true;
}
