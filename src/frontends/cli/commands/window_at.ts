import { Failure } from "../../../base/errors.ts";
import { openAsApp } from "../../../platform/browser.ts";
import type { Context } from "../../../projects/context.ts";
import { serveWindow } from "../../window/server.ts";

/** Opens the window at a place, and serves it until it is closed. */
export async function openWindowAt(context: Context, place: string): Promise<void> {
  const server = serveWindow(context);
  // A browser keeps the `#` part of an address through the redirect that lets it in.
  if (!openAsApp(context, server.invite("main") + place)) {
    throw new Failure("No browser was found to open the window in. aht window prints an address for one.");
  }
  await server.finished;
}
