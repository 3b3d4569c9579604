import { Failure } from "../../base/errors.ts";
import { openAsApp } from "../../platform/browser.ts";
import type { Invocation, Output } from "../../frontends/cli/command.ts";
import { serve } from "../window/serve.ts";

/** Serves the window until it is closed. A browser keeps the `#` part of an address through the redirect that lets it in. */
export async function openWindowAt(invocation: Invocation, place: string): Promise<Output> {
  const context = await invocation.context(), server = await serve(invocation);
  if (!openAsApp(context, server.invite("main") + place)) {
    throw new Failure("No browser was found to open the window in. aht window prints an address for one.");
  }
  await server.finished;
  return { data: { place }, text: () => [] };
}
