import { Exit, Failure } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import { expandPath } from "../../base/typed_path.ts";
import { arrangementsOf, lookAround } from "../../features/workspace/capture.ts";
import { snapshotIsDue } from "../../features/workspace/due.ts";
import { saveWorkspace } from "../../features/workspace/save.ts";
import { Shelf } from "../../features/workspace/shelf.ts";
import { changesBetween } from "../../features/workspace/snapshot.ts";
import type { Context } from "../../projects/context.ts";
import type { Arguments } from "../../frontends/cli/arguments.ts";
import type { Handler, Output } from "../../frontends/cli/command.ts";
import { showArrangement, sizeOf, summaryOf } from "./show.ts";

const NO_TERMINAL = "Neither tmux nor iTerm2 is running.", NO_SNAPSHOT = "There is no snapshot yet.";
const LISTED = 20;

export const workspace: Handler = async (invocation) => {
  const { args } = invocation, saves = args.has("save") || args.has("auto");
  const modes = [
    ...saves ? ["save"] : [],
    ...["list", "restore", "export", "recover"].filter((flag) => args.has(flag)),
  ];
  if (modes.length > 1) args.fail(`--${modes[0]} and --${modes[1]} do not go together.`);
  if (args.has("tabs") && !args.has("restore")) args.fail("--tabs goes with --restore.");
  if (args.has("restore")) return (await import("./restore.ts")).restore(invocation);
  const handlers: Record<string, typeof show> = { save, list, export: exportOne, recover };
  return (handlers[modes[0]] ?? show)(await invocation.context(), args);
};

async function show(context: Context, { operands: [id] }: Arguments): Promise<Output> {
  using shelf = Shelf.open(context);
  if (id !== undefined) {
    const data = shelf.get(id);
    return { data, text: (view) => view.paragraphs(view.table([summaryOf(data)]), showArrangement(view, data)) };
  }
  const scene = await lookAround(context), open = arrangementsOf(context, scene), last = shelf.latest() ?? null;
  return {
    data: { open, last, warnings: scene.panes.problems },
    text: (view) =>
      view.paragraphs(
        open.length > 0 ? open.flatMap((arrangement) => showArrangement(view, arrangement)) : NO_TERMINAL,
        scene.panes.problems,
        last
          ? [`Last snapshot: ${summaryOf(last).join("  ").trimEnd()}`, "aht workspace --restore brings one back."]
          : `${NO_SNAPSHOT} aht workspace --save takes one.`,
      ),
  };
}

async function save(context: Context, args: Arguments): Promise<Output> {
  const due = !args.has("auto") || snapshotIsDue(context);
  const { snapshots, warnings } = due ? await saveWorkspace(context) : { snapshots: [], warnings: [] };
  const lines = snapshots.map((snapshot) =>
    `${snapshot.changed ? "Saved" : "Nothing has changed since"} snapshot ${snapshot.id}: ${snapshot.terminal}, ${
      sizeOf(snapshot)
    }.`
  );
  if (lines.length + warnings.length === 0) lines.push(due ? NO_TERMINAL : "No snapshot is due.");
  return {
    data: { applied: snapshots.some(({ changed }) => changed), blockers: [], warnings, snapshots },
    text: () => [...args.has("quiet") ? [] : lines, ...warnings],
    exit: snapshots.length === 0 && warnings.length > 0 ? Exit.failed : Exit.done,
  };
}

function list(context: Context, args: Arguments): Promise<Output> {
  using shelf = Shelf.open(context);
  const all = shelf.all(), limit = (args.count("limit") ?? LISTED) || Infinity;
  const snapshots = all.flatMap((snapshot, i) => {
    if (i >= limit && !snapshot.pinned) return [];
    const before = all.find(({ terminal }, j) => j > i && terminal === snapshot.terminal);
    return { ...snapshot, ...changesBetween(before, snapshot) };
  });
  const changes = (sign: string, labels: string[]) =>
    labels.length > 0 ? [`    ${sign} ${[...new Set(labels)].join(", ")}`] : [];
  return Promise.resolve({
    data: { snapshots, total: all.length, copies: Shelf.copies(context) },
    text: (view) =>
      view.paragraphs(
        view.table(snapshots.map(summaryOf))
          .flatMap((line, i) => [line, ...changes("+", snapshots[i].opened), ...changes("-", snapshots[i].closed)]),
        all.length === 0 && NO_SNAPSHOT,
        all.length > snapshots.length && `${all.length - snapshots.length} more with --limit 0.`,
      ),
  });
}

async function exportOne(context: Context, args: Arguments): Promise<Output> {
  using shelf = Shelf.open(context);
  const [id] = args.operands, snapshot = id === undefined ? shelf.latest() : shelf.get(id);
  if (!snapshot) throw new Failure(`${NO_SNAPSHOT} aht workspace --save takes one.`);
  const { exportSnapshot } = await import("../../features/workspace/export.ts");
  const file = await exportSnapshot(context, snapshot, expandPath(args.one("export")!, context));
  return {
    data: { snapshot: snapshot.id, file },
    text: (view) => args.has("quiet") ? [] : [`Wrote ${view.path(file)}`],
  };
}

function recover(context: Context, args: Arguments): Promise<Output> {
  const data = Shelf.recover(context, args.operands[0], args.has("apply")), { applied, copy, set_aside } = data;
  return Promise.resolve({
    data: { ...data, blockers: [], warnings: [] },
    text: (view) => [
      `The copy of ${copy} ${applied ? "brought" : "would bring"} back ${count(data.recovered, "snapshot")}.`,
      ...set_aside ? [`The damaged database ${applied ? "is" : "would be"} kept as ${view.path(set_aside)}.`] : [],
      ...applied ? [] : ["Nothing changed. Run again with --apply."],
    ],
  });
}
