import { Exit } from "../../base/errors.ts";
import { looksAbsolute } from "../../base/spelling.ts";
import { expandPath, typedFolder } from "../../base/typed_path.ts";
import { type Attached, bindHistory } from "../../features/orphans/bind.ts";
import type { Handler, Output } from "../../frontends/cli/command.ts";
import { attachedLines } from "./report.ts";

export const bind: Handler = async (invocation) => {
  const { args } = invocation, [typed, store, session] = ["from", "store", "session"].map((flag) => args.one(flag));
  if (typed !== undefined && store !== undefined) args.fail("Give --from or --store, not both.");
  if ((typed ?? store ?? session) === undefined) args.fail("Say which history, with --from, --store or --session.");
  const context = await invocation.context(),
    to = typedFolder(args.one("to") ?? args.fail("--to is missing."), context);
  // History that came from another system has that system's paths.
  const foreign = typed !== undefined && looksAbsolute(typed) && typed[0] !== "/";
  const from = typed === undefined || foreign ? typed : expandPath(typed, context);
  const options = { apply: args.has("apply"), steps: args.has("steps") };
  return attachedOutput(await bindHistory(context, [{ from, store, session, to }], options));
};

export function attachedOutput(result: Attached): Output {
  return { data: result, exit: result.failed ? Exit.failed : Exit.done, text: (view) => attachedLines(view, result) };
}
