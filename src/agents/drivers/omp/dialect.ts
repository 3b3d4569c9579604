import { attempt } from "../../../base/errors.ts";
import { realPath } from "../../../base/typed_path.ts";
import type { Store } from "../../contract/agent.ts";
import type { Dialect } from "../pi/history.ts";
import { dashedName } from "../pi/places.ts";

export const dialect: Dialect = { program: "omp", isOmp: true, keys };

/** A name relative to the home or the temporary folder, then pi's form, which omp renames when it meets one. */
function keys({ home, env, platform: { spelling, temporaryFolders } }: Store, folder: string): string[] {
  const temporary = env.TMPDIR ?? env.TMP ?? env.TEMP ?? temporaryFolders[0];
  for (const [prefix, given] of [["", home], ["-tmp", temporary]]) {
    const base = [given, attempt(() => realPath(given))].find((base) => base && spelling.contains(base, folder));
    if (!base) continue;
    const below = spelling.rebase(folder, base, "/").replace(/[/\\:]/g, "-");
    return [prefix && below === "-" ? prefix : prefix + below, dashedName(folder)];
  }
  return [dashedName(folder)];
}
