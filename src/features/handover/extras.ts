import { dirname, join, relative } from "node:path";
import { AGENTS } from "../../agents/mod.ts";
import { attempt, BadInput } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { realPath } from "../../base/typed_path.ts";
import type { Context } from "../../projects/context.ts";
import { rootsOf } from "../../projects/stores.ts";
import { teamPath } from "../team/settings.ts";

const LOGIN_NAME = /credential|auth(?!or)|token|secret/i;

/** A real path that is to travel with a project's folder. Throws BadInput if it cannot. */
export function checkedExtra(context: Context, folder: string, path: string): string {
  if (!stat(path)) throw new BadInput(`There is no ${path} to include.`);
  if (context.platform.spelling.contains(path, folder)) {
    throw new BadInput(`${path} holds the project itself, so it cannot be included.`);
  }
  if (canHoldLogin(context, path)) {
    throw new BadInput(`${path} can hold an agent's login, and logins never travel. Include only what you need of it.`);
  }
  return path;
}

/** Logins lie in a store or beside it. The other folders beside it, such as that of skills, may travel. */
function canHoldLogin(context: Context, path: string): boolean {
  const { spelling } = context.platform, real = (path: string) => attempt(() => realPath(path)) ?? path;
  const stores = [teamPath(context), ...AGENTS.flatMap((agent) => rootsOf(context, agent).map(({ root }) => root))];
  const overlaps = (store: string) => spelling.contains(path, store) || spelling.contains(store, path);
  const isLoginIn = (holder: string) =>
    spelling.contains(path, holder) || (stat(path)!.isFile && dirname(path) === holder) ||
    (spelling.contains(holder, path) && LOGIN_NAME.test(relative(holder, path).split("/")[0]));
  return stores.map(real).some(overlaps) ||
    stores.map(dirname).filter((holder) => holder !== context.home).map(real).some(isLoginIn) ||
    AGENTS.some(({ name }) => path.endsWith(`/.${name}.json`) || path === real(join(context.home, `.${name}.json`)));
}
