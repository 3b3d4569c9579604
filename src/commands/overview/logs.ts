import { isProblem } from "../../base/log.ts";
import { code, paragraph, pathText, t } from "../contract/blocks.ts";
import { query } from "../contract/work.ts";
import { logs } from "./specs.ts";

const USUAL_LINES = 50;

export const showLog = query(logs, ({ context: { log }, input }) => {
  const wanted = log.lines()
    .filter((line) => !input.errors || isProblem(line))
    .filter((line) => !input.watcher || line.includes("] watcher: "));
  const lines = wanted.slice(Math.max(0, wanted.length - (input.lines ?? USUAL_LINES)));
  return {
    data: { path: log.path, lines },
    view: () =>
      wanted.length > 0 ? code(lines.join("\n")) : paragraph(t`There are no such lines in ${pathText(log.path)}.`),
  };
});
