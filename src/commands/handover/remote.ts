import { Exit } from "../../base/errors.ts";
import { didYouMean } from "../../base/text.ts";
import {
  addRemote,
  discoverRemotes,
  listRemotes,
  remoteNamed,
  removeRemote,
  setDefaultRemote,
} from "../../features/handover/remote/remotes.ts";
import { loadSettings } from "../../base/config.ts";
import type { Handler, Invocation, Output } from "../../frontends/cli/command.ts";

/** For each action, the fewest and the most words after it. */
const ACTIONS = { list: [0, 0], add: [1, 2], remove: [1, 1], default: [1, 1], check: [0, 1], discover: [0, 0] };

export const remote: Handler = async (invocation) => {
  const { args } = invocation, context = await invocation.context(), [action = "list", ...words] = args.operands;
  const names = Object.keys(ACTIONS), [name, ssh] = words;
  if (!names.includes(action)) args.fail(`ACTION is one of ${names.join(", ")}.${didYouMean(action, names)}`);
  const [fewest, most] = ACTIONS[action as keyof typeof ACTIONS];
  if (words.length < fewest) args.fail(`aht remote ${action} needs a NAME.`);
  if (words.length > most) args.fail(`${words[most]} is one word too many.`);
  if (action === "check") return await check(invocation, name);
  if (action === "discover") return await discover(invocation);
  if (action === "add") await addRemote(context, name, ssh, { replace: args.has("replace") });
  if (action === "remove") await removeRemote(context, name);
  if (action === "default") await setDefaultRemote(context, name);

  const remotes = listRemotes({ ...context, settings: loadSettings(context.configFile) });
  return {
    data: { remotes, default: remotes.find((remote) => remote.default)?.name ?? null },
    text: (view) =>
      view.paragraphs(
        view.table(
          remotes.map((remote) => [remote.name, remote.ssh, remote.default ? view.style("dim", "default") : ""]),
        ),
        remotes.length === 0 &&
          "No machine is set up. aht remote discover finds some, and aht remote add NAME USER@HOST adds one.",
        action === "add" && `aht remote check ${name} tells whether it has all that a handover needs.`,
      ),
  };
};

async function check(invocation: Invocation, name: string | undefined): Promise<Output> {
  const context = await invocation.context(), { checkRemote } = await import("../../features/handover/remote/check.ts");
  const all = name === "all" ? listRemotes(context).map(({ name }) => name) : [], machines = [];
  for (const one of all.length > 0 ? all : [name === "all" ? undefined : name]) {
    machines.push(
      await checkRemote(context, remoteNamed(context, one), { interactive: invocation.terminal.isInteractive }),
    );
  }
  const data = { machines, ok: machines.every(({ ok }) => ok) };
  return {
    data,
    exit: data.ok ? Exit.done : Exit.failed,
    text: (view) =>
      view.paragraphs(...data.machines.map(({ name, ok, checks }) => [
        `${name} ${ok ? "is ready" : "is not ready"}`,
        ...view.table(
          checks.flatMap(({ check, ok, optional, detail, fix }) => [
            [ok ? view.style("green", "✓") : view.style(optional ? "yellow" : "red", "✗"), check, detail],
            ...fix ? [["", "", fix]] : [],
          ]),
          "  ",
        ),
      ])),
  };
}

async function discover(invocation: Invocation): Promise<Output> {
  const machines = await discoverRemotes(await invocation.context()), free = machines.find(({ added }) => !added);
  return {
    data: { machines },
    text: (view) =>
      view.paragraphs(
        view.table(machines.map(({ name, ssh, source, online, added }) => [
          name,
          ssh === name ? "" : ssh,
          view.style("dim", source),
          added ? "added" : online === false ? "offline" : "",
        ])),
        machines.length === 0 &&
          "Neither ~/.ssh/config nor Tailscale knows a machine. aht remote add NAME USER@HOST adds any.",
        free && `To add one: aht remote add ${free.name} ${free.ssh}`,
      ),
  };
}
