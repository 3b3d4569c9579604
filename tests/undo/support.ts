import { join } from "node:path";
import { list } from "../../src/base/files.ts";

/** A test of modes, links or shell scripts, which is reported as ignored on Windows. */
export function posixTest(name, fn) {
  Deno.test({ name, fn, ignore: Deno.build.os === "windows" });
}

/** Everything below a folder, with modes, content and where links lead. */
export function treeOf(folder) {
  return Object.fromEntries(
    list(folder).map(({ name }) => {
      const path = join(folder, name), { isSymlink, isDirectory, mode } = Deno.lstatSync(path);
      if (isSymlink) return [name, Deno.readLinkSync(path)];
      return [name, [mode, isDirectory ? treeOf(path) : Deno.readFileSync(path).toHex()]];
    }),
  );
}
