import { Exit } from "../../base/errors.ts";
import { deliverTest, type Delivery, showHandedNotice } from "../../features/live/deliver.ts";
import { noticePass } from "../../features/live/pass.ts";
import type { Handler, Output } from "../../frontends/cli/command.ts";

export const notices: Handler = async (invocation) => {
  const { args } = invocation, context = await invocation.context(), raw = args.has("quiet") ? "" : undefined;
  if (args.has("show")) return await showHandedNotice(context).then(() => ({ data: {}, text: () => [] }));
  if (args.has("test")) return { ...tested(await deliverTest(context)), raw };
  const pass = await noticePass(context);
  const shifts = await (await import("../../features/handover/night_shift.ts")).advanceShifts(context);
  return {
    data: { ...pass, shifts },
    raw,
    text: (view) =>
      view.paragraphs(
        ...pass.notices.map(({ heading, text, delivered }) => [
          view.style("bold", heading),
          ...[...text ? text.split("\n") : [], ...delivered.filter(({ error }) => error).map(lineOf)].map((line) =>
            `  ${line}`
          ),
        ]),
        pass.notices.length === 0 && "Nothing has happened since the last look.",
        shifts.map(({ project, state }) => `The night shift of ${view.path(project)} is now: ${state}`),
        pass.unreachable.map(({ error }) => error),
      ),
  };
};

function lineOf({ channel, error }: Delivery): string {
  return `${channel}: ${error ?? (channel === "chime" ? "played" : "sent")}`;
}

function tested(delivered: Delivery[]): Output {
  const none = "No way to give notice is on. Set notifications, notify_phone or chimes with aht config.";
  return {
    data: { delivered },
    text: () => delivered.length > 0 ? delivered.map(lineOf) : [none],
    exit: delivered.length === 0 || delivered.some(({ error }) => error) ? Exit.failed : Exit.done,
  };
}
