import { attempt } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { isObject, type Json } from "../../base/json.ts";
import { SETTING_NAMES } from "../../base/settings.ts";
import { count, didYouMean } from "../../base/text.ts";
import { listBackends } from "../../features/overview/backends.ts";
import { changeConfig, changeStoreRoots, changeWatchRoots, viewConfig } from "../../features/settings/config.ts";
import { watchRoots } from "../../projects/roots.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import { contextFor } from "../../frontends/cli/context.ts";
import type { View } from "../../frontends/cli/view.ts";

export const config: Handler = async (invocation) => {
  const { args } = invocation, context = await invocation.context();
  const change = { set: args.pairs("set"), unset: args.all("unset"), reset: args.has("reset") };
  const changed = [...change.set.map(([name]) => name), ...change.unset];
  if (changed.length > 0 || change.reset) await changeConfig(context, change);
  const data = viewConfig(context),
    names = SETTING_NAMES.filter((name) => changed.length === 0 || changed.includes(name));
  return {
    data,
    text: (view) =>
      view.paragraphs(
        view.table(names.map((name) => [
          name,
          view.style(data.sources[name] === "default" ? "dim" : "green", data.sources[name]),
          shown(view, data.effective[name]),
        ])),
        data.unknown.map((name) =>
          `${name} is in the file, and means nothing to this version.${didYouMean(name, SETTING_NAMES)}`
        ),
        changed.length === 0 && `The file is ${view.path(data.path)}. Change a value with aht config --set KEY=VALUE.`,
      ),
  };
};

function shown(view: View, value: Json): string {
  if (Array.isArray(value)) return value.map((item) => shown(view, item)).join(", ");
  return isObject(value) ? JSON.stringify(value) : view.path(`${value ?? ""}`);
}

export const roots: Handler = async (invocation) => {
  const { args } = invocation, context = await invocation.context();
  const { roots, source } = args.has("add") || args.has("remove")
    ? await changeWatchRoots(context, args.all("add"), args.all("remove"))
    : watchRoots(context);
  return {
    data: { roots, source },
    text: (view) =>
      view.paragraphs(
        view.table(
          roots.map((root) => [view.path(root), attempt(() => stat(root)) ? "" : view.style("dim", "does not exist")]),
        ),
        roots.length === 0 && "There are no roots. Add one with aht roots --add FOLDER.",
        source === "env" && "AHT_ROOTS is set, and counts instead of the settings.",
      ),
  };
};

export const backends: Handler = async (invocation) => {
  const { args, terminal } = invocation, context = await invocation.context();
  const changes = args.has("set-root") || args.has("clear-root");
  if (changes) await changeStoreRoots(context, args.pairs("set-root"), args.all("clear-root"));
  const backends = await listBackends(changes ? contextFor(terminal) : context);
  return {
    data: { backends },
    text: (view) =>
      view.paragraphs(
        view.table(
          backends.map(({ name, label, enabled, available, root, roots, root_source, sessions, proven_on }) => [
            name,
            label,
            !enabled
              ? view.style("dim", "off")
              : available
              ? count(sessions, "session")
              : view.style("dim", "no store"),
            proven_on ? `proven on ${proven_on}` : view.style("yellow", "not proven"),
            (available ? roots : [root]).map((path) => view.path(path)).join(", ") +
            (root_source === "default" ? "" : ` (${root_source})`),
          ]),
        ),
        backends.flatMap(({ problems }) => problems),
        "Chats kept by editors and by the agents' desktop apps are not covered.",
      ),
  };
};
