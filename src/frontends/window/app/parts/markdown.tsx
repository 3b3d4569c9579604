import markdownIt from "markdown-it";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";

// HTML in the text stays text, and an image would be a request to somewhere else.
const parser = markdownIt({ html: false }).disable("image");
const { rules } = parser.renderer;
parser.validateLink = (url) => /^(https?:\/\/|[\w-]+\.md(#|$))/i.test(url);
rules.link_open = (tokens, i, options, _env, renderer) => {
  tokens[i].attrSet("target", "_blank");
  tokens[i].attrSet("rel", "noreferrer");
  return renderer.renderToken(tokens, i, options);
};
// Alignment would be an inline style, which the content policy forbids.
rules.th_open = () => "<th>";
rules.td_open = () => "<td>";

export function Markdown({ text }: { text: string }): VNode {
  const html = useMemo(() => parser.render(text), [text]);
  // deno-lint-ignore react-no-danger
  return <div class="markdown" dangerouslySetInnerHTML={{ __html: html }} />;
}
