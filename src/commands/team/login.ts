import { BadUsage, Failure } from "../../base/errors.ts";
import { logIn, logOut } from "../../features/team/account.ts";
import { addRoutes, projectAt, type Tracked, unroutedProjects, type Window } from "../../features/team/routes.ts";
import { keyFromBrowser, originOf } from "../../features/team/server.ts";
import { findWorkspace, readTeam, routesTo, type Workspace } from "../../features/team/settings.ts";
import { openInBrowser } from "../../platform/browser.ts";
import { lines, pathText, table } from "../contract/blocks.ts";
import type { Option, Prompts } from "../contract/frontend.ts";
import { type Call, change, rehearsedChange } from "../contract/work.ts";
import { reachOf, routedReport } from "./report.ts";
import { KEPT_ON_SERVER } from "./routes.ts";
import { team } from "./specs.ts";
import { checkUsage } from "./usage.ts";

type TeamCall = Call<typeof team>;

interface Routing {
  projects: Tracked[];
  window?: Window;
}

const WINDOW_OPTIONS: Option<Window | "none">[] = [
  { value: "none", label: "No, only those that are active from now on" },
  { value: "30d", label: "The last 30 days" },
  { value: "90d", label: "The last 90 days" },
  { value: "all", label: "All" },
];

/** Its plan contacts no server, and reads no key. */
export const login = change(team, {
  verb: "log in",
  actsAtOnce: () => true,
  irreversible: `aht team logout deletes the key and the routes. ${KEPT_ON_SERVER}`,
  locksItself: true,
  async plan(call) {
    const { context, input } = call;
    checkUsage(input);
    const projects = input.project.map((typed) => projectAt(context, typed));
    const api_url = originOf(input.apiUrl ?? await askForAddress(call), "--api-url");
    const rows = projects.map(({ path }) => [pathText(path), reachOf(input.backfill)]);
    return {
      data: { api_url, projects },
      effects: { changes: [api_url, ...projects] },
      view: () => table(rows, `It would log in at ${api_url}${rows.length > 0 ? ", and upload:" : "."}`),
    };
  },
  async apply(call, { api_url, projects }) {
    const workspace = await logIn(call.context, api_url, await keyFor(call, api_url));
    const prompts = projects.length === 0 ? promptsOf(call) : undefined;
    const routing = prompts ? await askForRouting(call, prompts, workspace) : { projects, window: call.input.backfill };
    await addRoutes(call.context, workspace, routing.projects, routing.window);
    const report = await routedReport(call, [api_url, ...routing.projects], routing.window);
    return { ...report, title: `Logged in to ${workspace.name}` };
  },
});

export const logout = rehearsedChange(team, {
  verb: "log out",
  actsAtOnce: () => true,
  irreversible: "The key was deleted. aht team login logs in again.",
  locksItself: true,
  async run({ context, input }, apply) {
    checkUsage(input);
    const settings = readTeam(context);
    const workspace = findWorkspace(settings, input.workspace);
    if (apply) await logOut(context, workspace);
    const sentence = apply
      ? `Logged out of ${workspace.name}: its key, routes and unsent batches are deleted.`
      : `Logging out of ${workspace.name} would delete its key, routes and unsent batches.`;
    return {
      data: { logged_out: workspace },
      title: `Logged out of ${workspace.name}`,
      effects: { changes: [workspace.key, ...routesTo(settings, workspace)] },
      view: () => lines([sentence, KEPT_ON_SERVER]),
    };
  },
});

function promptsOf({ terminal }: TeamCall): Prompts | undefined {
  return terminal?.wantsJson ? undefined : terminal?.prompts;
}

function answered<T>(answer: T | undefined): T {
  if (answer === undefined) throw new Failure("Cancelled. No project was routed.");
  return answer;
}

async function askForAddress(call: TeamCall): Promise<string> {
  const prompts = promptsOf(call);
  if (!prompts) throw new BadUsage("Name your team's server with --api-url. There is no default.");
  return answered(await prompts.text("The address of your team's API (https://…)"));
}

async function keyFor(call: TeamCall, apiUrl: string): Promise<string> {
  const { context, input, terminal } = call;
  if (input.apiKeyStdin) return await terminal?.input() ?? "";
  if (input.appUrl !== undefined) {
    const device = { apiUrl, appUrl: originOf(input.appUrl, "--app-url"), deviceName: Deno.hostname() };
    return await keyFromBrowser(device, (address, code) => {
      terminal?.say(`Open ${address}`);
      terminal?.say(`and approve the code ${code}. Waiting…`);
      if (terminal?.prompts) openInBrowser(context, address);
    });
  }
  const prompts = promptsOf(call);
  if (!prompts) throw new BadUsage("Give a key with --api-key-stdin, or log in with a browser: --app-url URL.");
  return answered(await prompts.password("Your API key (for a browser login, give --app-url)"));
}

async function askForRouting({ context, input }: TeamCall, prompts: Prompts, workspace: Workspace): Promise<Routing> {
  const options = unroutedProjects(context).map((value) => ({ value, label: pathText(value.path) }));
  const question = `Which projects' sessions go to ${workspace.name}? Space selects, Enter goes on`;
  const projects = options.length > 0 ? answered(await prompts.selectMany(question, options)) : [];
  if (projects.length === 0 || input.backfill) return { projects, window: input.backfill };
  const window = answered(await prompts.select("Upload earlier sessions too?", WINDOW_OPTIONS));
  return { projects, window: window === "none" ? undefined : window };
}
