// `workspace.yaml`, which alone decides the folder that a session belongs to.
import { isMap, parseDocument } from "yaml";
import { stat } from "../../../base/files.ts";
import { asText, type Foreign } from "../../../base/json.ts";
import type { Destination } from "../../contract/agent.ts";
import { checkoutAround } from "../../shared/checkouts.ts";

/** Every value is read as text, so that what is written back keeps its form. */
const parse = (text: string) => parseDocument(text, { schema: "failsafe" });

/** Undefined when the file is damaged. */
export function parseWorkspace(text: string): Foreign {
  const document = parse(text);
  return document.errors.length === 0 && isMap(document.contents) ? document.toJS() : undefined;
}

export function workspaceAt(text: string | undefined, id: string, { to, paths }: Destination): string {
  const document = parse(text ?? `id: ""\n`);
  if (document.errors.length > 0) throw new Error("its workspace.yaml is damaged");
  // `--continue` goes by the repository first, so a stale one would offer the session in the wrong place.
  const mapped = paths.apply(asText(document.get("git_root")));
  const repository = stat(to) ? checkoutAround(to) : paths.spelling.contains(mapped, to) && mapped;
  document.set("id", id);
  document.set("cwd", to);
  if (repository) document.set("git_root", repository);
  else document.delete("git_root");
  return document.toString({ lineWidth: 0 });
}
