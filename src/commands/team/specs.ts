import { choice, flag, many, text } from "../contract/fields.ts";
import { spec } from "../contract/spec.ts";

export const WINDOWS = ["30d", "90d", "all"] as const;

export const team = spec({
  name: "team",
  summary: "Upload the sessions of chosen projects to a team's server. Off until you log in",
  details: "The actions are status, login, logout, route [PATH], backfill [30d, 90d or all] and sync. Only backfill " +
    "waits for --apply. A project's sessions are uploaded only once it has a route, and with secrets masked. The " +
    "server must speak Habitat's ingestion protocol v2.",
  operands: {
    action: choice("ACTION", ["status", "login", "logout", "route", "backfill", "sync"], "What to do"),
    target: text("PATH|WINDOW", "route: the project. backfill: how far back"),
  },
  flags: {
    apiUrl: text("URL", "login: the server's API. There is no default"),
    appUrl: text("URL", "login: the server's web app, to log in with a browser"),
    apiKeyStdin: flag("login: read an API key from standard input"),
    project: many(text("PATH", "login: route these projects. backfill: only these projects")),
    backfill: choice("WINDOW", WINDOWS, "login, route: also upload earlier sessions"),
    workspace: text("NAME", "route, logout: which workspace, if you are logged in to several"),
    remove: flag("route: stop uploading the project"),
    retry: flag("sync: send anew the sessions of which the server has refused a part"),
    auto: flag("sync: as the watcher runs it, slowly and keeping to the waits after failures"),
  },
  changes: "either",
  exclusive: [["apiKeyStdin", "appUrl"]],
});
