import { Exit } from "../../base/errors.ts";
import { typedFolder } from "../../base/typed_path.ts";
import * as setup from "../../features/setup/install.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import type { View } from "../../frontends/cli/view.ts";

const WOULD = { added: "to add", updated: "to update", removed: "to remove", unchanged: "in place", failed: "cannot" };

export function installedLines(view: View, { pieces, notes, applied }: setup.Installed): string[] {
  const rows = pieces.flatMap(({ piece, place, status, error }) => [
    [
      piece,
      view.style(error ? "red" : status === "unchanged" ? "dim" : "green", applied ? status : WOULD[status]),
      view.path(place),
    ],
    ...error ? [["", "", view.style("red", error)]] : [],
  ]);
  return view.paragraphs(view.table(rows), applied && notes);
}

export const install: Handler = async (invocation) => {
  const context = await invocation.context(), source = invocation.args.one("src") ?? context.env.AHT_BUNDLE_RESOURCES;
  const data = await setup.install(context, { apply: true, source: source && typedFolder(source, context) });
  return {
    data,
    exit: data.ok ? Exit.done : Exit.failed,
    text: (view) =>
      view.paragraphs(
        installedLines(view, data),
        data.ok
          ? "Installed. aht setup also tracks the projects that you have already, and aht uninstall takes it back."
          : "The rest is installed. Fix what failed, and run aht install again.",
      ),
  };
};

export const uninstall: Handler = async (invocation) => {
  const context = await invocation.context();
  const data = await setup.uninstall(context, {
    purge: invocation.args.has("purge"),
    removeIcons: invocation.args.has("remove-icons"),
  });
  return {
    data,
    exit: data.ok ? Exit.done : Exit.failed,
    text: (view) =>
      view.paragraphs(
        data.pieces.length + data.notes.length > 0 ? installedLines(view, data) : "Nothing was installed.",
        data.ok
          ? "Your agents' history and aht's backups are as they were."
          : "Fix what failed, and run aht uninstall again.",
      ),
  };
};
