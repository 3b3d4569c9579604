import { join } from "node:path";
import { BadInput } from "../../base/errors.ts";
import { writeAtomic } from "../../base/files.ts";
import { didYouMean } from "../../base/text.ts";
import type { Context } from "../../projects/context.ts";
import { PAGES } from "./pages.ts";

export interface GuidePage {
  page: string;
  title: string;
  markdown: string;
}

export interface Topic extends GuidePage {
  /** The part of the page that is about the topic; null for the whole page. */
  section: { heading: string; markdown: string } | null;
}

export function guidePages(): GuidePage[] {
  return Object.entries(PAGES).map(([name, markdown]) => ({
    page: name.replaceAll("_", "-"),
    title: headingOf(markdown),
    markdown,
  }));
}

const headingOf = (markdown: string): string => /^#+ (.*)/.exec(markdown)?.[1].replaceAll("`", "") ?? "";
const slug = (text: string): string => text.toLowerCase().match(/[\p{L}\d]+/gu)?.join("-") ?? "";

/** A page by its name, a section by `HEADING` or `PAGE#HEADING`, or else the one that says most about a command. */
export function findTopic(typed: string): Topic {
  const [first, anchor] = typed.split("#"), wanted = slug(anchor ?? first);
  const whole = guidePages().find(({ page }) => page === slug(first.replace(/\.md$/, "")));
  if (whole && !anchor) return { ...whole, section: null };
  const pages = whole ? [whole] : guidePages();

  const mentions = (text: string) => text.match(new RegExp(`aht ${wanted}(?![\\w-])`, "g"))?.length ?? 0;
  const [best] = pages.flatMap((page) =>
    page.markdown.split(/^(?=##+ )/m).map((markdown) => {
      const heading = headingOf(markdown), named = slug(heading).replace(/^aht-/, "") === wanted;
      // The reference has a heading for every command, and is what is left when no other page speaks of it.
      const score = page.page === "commands"
        ? Number(named) / 2
        : named
        ? Infinity
        : mentions(markdown) && mentions(markdown) + mentions(page.markdown);
      return { score, topic: { ...page, section: { heading, markdown } } };
    })
  ).filter(({ score }) => score > 0).sort((a, b) => b.score - a.score || 0);
  if (best) return best.topic;
  const hint = didYouMean(typed, pages.map(({ page }) => page));
  throw new BadInput(`The guide has nothing on ${typed}.${hint} aht guide lists its pages.`);
}

/** Writes the pages out for other programs to open, and gives their folder. */
export function writeGuide({ dataFolder }: Context): string {
  const folder = join(dataFolder, "cache", "guide");
  for (const { page, markdown } of guidePages()) writeAtomic(join(folder, `${page}.md`), markdown, { durable: false });
  return folder;
}
