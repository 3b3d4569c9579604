import { basename, join } from "node:path";
import { compareText } from "../../base/text.ts";
import { localTime } from "../../base/time.ts";
import type { Context } from "../../projects/context.ts";
import { changeText } from "../setup/file_steps.ts";
import type { Day } from "./journal.ts";
import { plainMarkdown } from "./markdown.ts";
import { applyToFiles, planRewrite, type Rewrite, shownPath } from "./user_files.ts";

const HEADING = /^(?=## \d{4}-\d\d-\d\d)/m;

/** Writes days into a project's journal. Its other days stay, since their sessions may be gone. Throws BadInput. */
export async function writeJournal(
  context: Context,
  folder: string,
  days: readonly Day[],
  { apply }: { apply: boolean },
): Promise<Rewrite> {
  const path = join(folder, ".aht", "journal", "journal.md");
  const merge = (old?: string) => withDays(context, folder, old, days);
  const rewrite = planRewrite(path, merge);
  if (!apply || !rewrite.differs) return rewrite;
  await applyToFiles(context, () => ({
    kind: "journal",
    title: `Journal of ${folder}`,
    irreversible: `Edit or delete ${path} instead.`,
    steps: [
      ...changeText(join(folder, ".aht", ".gitignore"), (text) => text ?? "*\n"),
      ...changeText(path, merge, 0o644),
    ],
  }));
  return rewrite;
}

function withDays(context: Context, folder: string, old: string | undefined, days: readonly Day[]): string {
  const text = old ?? `<!-- aht journal 1 -->\n# Journal of ${plainMarkdown(basename(folder))}\n`;
  const [head, ...sections] = `\n${text.replace(/^\uFEFF/, "")}`.replaceAll("\r\n", "\n").split(HEADING);
  const kept = sections.filter((section) => !days.some(({ day }) => section.startsWith(`## ${day}`)));
  const all = [...kept, ...days.map((day) => sectionOf(context, folder, day))].sort(compareText);
  return `${[head, ...all].map((part) => part.trim()).filter(Boolean).join("\n\n")}\n`;
}

function sectionOf(context: Context, folder: string, { day, asked, files, ended }: Day): string {
  return [
    `## ${day}`,
    asked.map(({ time, agent, text }) => `- ${localTime(time * 1000).slice(11, 16)} ${agent}: ${plainMarkdown(text)}`)
      .join("\n"),
    files.length > 0 && `Changed: ${files.map((path) => plainMarkdown(shownPath(context, folder, path))).join(", ")}`,
    ended && `Ended with: ${plainMarkdown(ended)}`,
  ].filter(Boolean).join("\n\n");
}
