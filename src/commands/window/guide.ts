import { join } from "node:path";
import { findTopic, guidePages, writeGuide } from "../../features/guide/guide.ts";
import type { Handler } from "../../frontends/cli/command.ts";

export const guide: Handler = async ({ args, context }) => {
  const topic = args.operands.length > 0 ? findTopic(args.operands.join(" ")) : undefined;
  if (args.has("path")) {
    const path = join(writeGuide(await context()), topic ? `${topic.page}.md` : "");
    return { data: { path }, text: () => [path] };
  }
  if (topic) {
    const { section, markdown, page } = topic;
    return {
      data: topic,
      text: (view) =>
        view.paragraphs(
          (section?.markdown ?? markdown).trimEnd().split(/\r?\n/)
            .map((line) => /^#+ /.test(line) ? view.style("bold", line) : line),
          section !== null && view.style("dim", `aht guide ${page} shows the whole page.`),
        ),
    };
  }
  const pages = guidePages().map(({ page, title }) => ({ page, title }));
  return {
    data: { pages },
    text: (view) =>
      view.paragraphs(
        view.table(pages.map(({ page, title }) => [view.style("green", page), title])),
        "aht guide TOPIC shows a page, or the part about a command.",
      ),
  };
};
