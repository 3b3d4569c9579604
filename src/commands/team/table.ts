import { APPLY, type CommandGroup } from "../../frontends/cli/command.ts";

export const WINDOWS = ["30d", "90d", "all"] as const;

export const team: CommandGroup = {
  title: "Share with a team",
  commands: [
    {
      name: "team",
      summary: "Upload the sessions of chosen projects to a team's server. Off until you log in",
      operands: ["[ACTION]", "[PATH|WINDOW]"],
      choices: ["status", "login", "logout", "route", "backfill", "sync"],
      details: "ACTION is status, login, logout, route [PATH], backfill [30d, 90d or all] or sync. A project's " +
        "sessions are uploaded only once it has a route, and with secrets masked. The server must speak Habitat's " +
        "ingestion protocol v2.",
      flags: {
        "api-url": { value: "URL", help: "login: the server's API. There is no default" },
        "app-url": { value: "URL", help: "login: the server's web app, to log in with a browser" },
        "api-key-stdin": { help: "login: read an API key from standard input" },
        project: { value: "PATH…", help: "login: route these projects. backfill: only these projects" },
        backfill: { value: "WINDOW", choices: WINDOWS, help: "login, route: also upload earlier sessions" },
        workspace: { value: "NAME", help: "route, logout: which workspace, if you are logged in to several" },
        remove: { help: "route: stop uploading the project" },
        apply: { help: `backfill: ${APPLY.help}` },
        retry: { help: "sync: send anew the sessions of which the server has refused a part" },
        auto: { help: "sync: as the watcher runs it, slowly and keeping to the waits after failures" },
      },
      load: async () => (await import("./team.ts")).team,
    },
  ],
};
