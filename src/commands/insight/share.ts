import { dirname } from "node:path";
import { BadInput } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { expandPath } from "../../base/typed_path.ts";
import { sessionToShare, sharedOf } from "../../features/insight/share/share.ts";
import { writePage } from "../../features/insight/share/write_page.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import { fromLedger } from "../ledger/query.ts";
import { oneSessionFilter } from "./flags.ts";

export const share: Handler = async (invocation) => {
  const { args } = invocation, context = await invocation.context();
  const out = args.has("out") ? expandPath(args.one("out")!, context) : null;
  if (out && !stat(dirname(out))) throw new BadInput(`There is no folder ${dirname(out)}.`);
  const format = args.one("format") ?? (/\.html?$/i.test(out ?? "") ? "html" : "md");
  const { session, shared } = await fromLedger(invocation, async (ledger) => {
    const session = sessionToShare(ledger, oneSessionFilter(args, context.cwd), args.one("session"));
    return { session, shared: await sharedOf(ledger, session, { tools: args.has("tools") }) };
  });
  const { render } = format === "html"
    ? await import("../../features/insight/share/as_html.ts")
    : await import("../../features/insight/share/as_markdown.ts");
  const content = render(shared);
  const replaced = out && await writePage(context, out, content);
  return {
    data: {
      agent: session.agent,
      session: session.id,
      title: shared.title,
      format,
      out,
      replaced,
      content: out ? null : content,
    },
    raw: out ? undefined : content,
    text: (view) => [
      `Wrote "${shared.title}" to ${view.path(out!)}.`,
      ...replaced ? [`That replaced a file. What it held is in ${view.path(replaced)}.`] : [],
      "Read it before you publish it: aht cannot recognise everything that is private.",
    ],
  };
};
