import { Failure } from "../../base/errors.ts";
import { printable, tilde } from "../../base/text.ts";
import { logIn } from "../../features/team/account.ts";
import { addRoutes, projectAt, type Tracked, unroutedProjects, type Window } from "../../features/team/routes.ts";
import { keyFromBrowser, originOf } from "../../features/team/server.ts";
import type { Context } from "../../projects/context.ts";
import { openInBrowser } from "../../platform/browser.ts";
import type { Invocation, Output } from "../../frontends/cli/command.ts";
import { afterRouting } from "./report.ts";

type Prompts = typeof import("@clack/prompts");

export async function login(invocation: Invocation, context: Context): Promise<Output> {
  const { args, terminal } = invocation, guided = terminal.isInteractive && !args.has("json");
  let projects = args.all("project").map((typed) => projectAt(context, typed));
  let window = args.one("backfill") as Window | undefined;
  const typedUrl = args.one("api-url") ??
    (guided
      ? await ask(({ text }) => text({ message: "The address of your team's API (https://…)" }))
      : args.fail("Name your team's server with --api-url. There is no default."));
  const apiUrl = originOf(typedUrl, "--api-url");
  const workspace = await logIn(context, apiUrl, await keyFor(invocation, apiUrl, guided));
  if (guided && !args.has("project")) {
    projects = await chooseProjects(context, workspace.name);
    if (projects.length > 0) window ??= await chooseWindow();
  }
  await addRoutes(context, workspace, projects, window);
  return await afterRouting(invocation, context, window);
}

async function keyFor({ args, terminal, context }: Invocation, apiUrl: string, guided: boolean): Promise<string> {
  const app = args.one("app-url");
  if (args.has("api-key-stdin")) {
    return app === undefined ? await terminal.input() : args.fail("Give --api-key-stdin or --app-url, not both.");
  }
  if (app !== undefined) {
    return await keyFromBrowser(
      { apiUrl, appUrl: originOf(app, "--app-url"), deviceName: Deno.hostname() },
      async (address, code) => {
        terminal.err(`Open ${address}\nand approve the code ${printable(code)}. Waiting…\n`);
        if (terminal.isInteractive) openInBrowser(await context(), address);
      },
    );
  }
  if (!guided) args.fail("Give a key with --api-key-stdin, or log in with a browser: --app-url URL.");
  return await ask(({ password }) => password({ message: "Your API key (for a browser login, give --app-url)" }));
}

async function chooseProjects(context: Context, workspace: string): Promise<Tracked[]> {
  const options = unroutedProjects(context).map((value) => ({
    value,
    label: printable(tilde(value.path, context.home)),
  }));
  const message = printable(`Which projects' sessions go to ${workspace}? Space selects, Enter goes on`);
  return options.length === 0 ? [] : await ask(({ multiselect }) => multiselect({ message, options, required: false }));
}

async function chooseWindow(): Promise<Window | undefined> {
  const options: { value: Window | "none"; label: string }[] = [
    { value: "none", label: "No, only those that are active from now on" },
    { value: "30d", label: "The last 30 days" },
    { value: "90d", label: "The last 90 days" },
    { value: "all", label: "All" },
  ];
  const chosen = await ask(({ select }) => select({ message: "Upload earlier sessions too?", options }));
  return chosen === "none" ? undefined : chosen;
}

async function ask<T>(prompt: (prompts: Prompts) => Promise<T | symbol>): Promise<Exclude<T, symbol>> {
  const prompts = await import("@clack/prompts"), answer = await prompt(prompts);
  if (prompts.isCancel(answer)) throw new Failure("Cancelled. No project was routed.");
  return answer as Exclude<T, symbol>;
}
