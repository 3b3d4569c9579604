import { DEFAULT_AGENT } from "../../agents/mod.ts";
import { expandPath, realPath } from "../../base/typed_path.ts";
import { keysOf } from "../../features/overview/backends.ts";
import { openStore } from "../../projects/stores.ts";
import type { Handler } from "../../frontends/cli/command.ts";

export const keys: Handler = async (invocation) => {
  const context = await invocation.context();
  const data = await keysOf(context, realPath(expandPath(invocation.args.operands[0], context)));
  return {
    data,
    jsonWhenPiped: true,
    text: (view) => [
      view.style("bold", view.path(data.path)),
      ...view.table(
        Object.entries(data.backends).map(([name, entry]) =>
          "keys" in entry && entry.keys.length > 0
            ? [name, `${view.path(entry.root)}/${entry.keys[0]}`, entry.exists ? "exists" : ""]
            : [name, view.path(entry.root), view.style("dim", "records the folder itself")]
        ),
        "  ",
      ),
    ],
  };
};

export const encode: Handler = async (invocation) => {
  const context = await invocation.context(), [path] = invocation.args.operands;
  const store = openStore(context, DEFAULT_AGENT, DEFAULT_AGENT.roots(context)[0]);
  const [key] = (await DEFAULT_AGENT.reader()).keys!(store, path);
  return { data: { path, key }, text: () => [key] };
};
