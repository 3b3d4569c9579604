import { join } from "node:path";
import { findTopic, guidePages, writeGuide } from "../../features/guide/guide.ts";
import { markdown, nextStep, table, toned } from "../contract/blocks.ts";
import { lightQuery, query, type Report } from "../contract/work.ts";
import { guide } from "./specs.ts";

type Topic = ReturnType<typeof findTopic>;
type Contents = { pages: { page: string; title: string }[] };

export const readGuide = lightQuery(
  guide,
  ({ input }): Report<Topic | Contents> => input.topic.length > 0 ? showTopic(input.topic.join(" ")) : showContents(),
);

export const writePages = query(guide, ({ context, input }) => {
  const file = input.topic.length > 0 ? `${findTopic(input.topic.join(" ")).page}.md` : "";
  const path = join(writeGuide(context), file);
  return { data: { path }, view: () => path };
});

function showTopic(words: string): Report<Topic> {
  const topic = findTopic(words);
  return {
    data: topic,
    view: () => [
      markdown(topic.section?.markdown ?? topic.markdown),
      topic.section && nextStep("The whole page", guide, { topic: [topic.page] }),
    ],
  };
}

function showContents(): Report<Contents> {
  const pages = guidePages().map(({ page, title }) => ({ page, title }));
  return {
    data: { pages },
    view: () => [
      table(pages.map(({ page, title }) => [toned("good", page), title])),
      "aht guide TOPIC shows a page, or the part about a command.",
    ],
  };
}
