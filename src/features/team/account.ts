import { digest } from "../../base/builtins.ts";
import { BadInput } from "../../base/errors.ts";
import { discard, writeAtomic } from "../../base/files.ts";
import type { Context } from "../../projects/context.ts";
import { saveDelivery } from "./health.ts";
import { withdrawUnrouted } from "./routes.ts";
import { identify } from "./server.ts";
import { changeTeam, type Workspace } from "./settings.ts";
import { keyFile } from "./upload.ts";

/** Checks a key with the server and keeps it. Logging in again replaces the key, and keeps routes and outbox. */
export async function logIn(context: Context, apiUrl: string, typedKey: string): Promise<Workspace> {
  const apiKey = typedKey.trim();
  if (!/^[!-~]+$/.test(apiKey)) {
    throw new BadInput(apiKey ? "The API key must be one word of ASCII characters." : "The API key is empty.");
  }
  const identity = await identify({ apiUrl, apiKey });
  const workspace = { key: digest("sha256", `${apiUrl} ${identity.id}`).slice(0, 16), api_url: apiUrl, ...identity };
  await changeTeam(context, (team) => {
    writeAtomic(keyFile(context, workspace), `${apiKey}\n`);
    team.workspaces = [...team.workspaces.filter(({ key }) => key !== workspace.key), workspace];
  });
  saveDelivery(context, workspace, { failures: 0, error: null, key_refused: false, due: 0 });
  return workspace;
}

/** Deletes a workspace's key, routes and unsent batches. The record of what it has stays, and holds no text. */
export async function logOut(context: Context, workspace: Workspace): Promise<void> {
  await changeTeam(context, (team) => {
    team.workspaces = team.workspaces.filter(({ key }) => key !== workspace.key);
    team.routes = team.routes.filter((route) => route.workspace !== workspace.key);
    discard(keyFile(context, workspace));
  });
  await withdrawUnrouted(context, workspace);
}
