import { join } from "node:path";
import { messageOf } from "../../../base/errors.ts";
import { discard } from "../../../base/files.ts";
import { stored } from "../../../base/source.ts";
import { zipBackups } from "../../archive/zip/original.ts";
import type { Blanker } from "./blanker.ts";

/** Writes the original aht's zip backups anew without a credential, and gives the number of members that held it. */
export async function redactZipBackups(blanker: Blanker): Promise<number> {
  let members = 0;
  for (const { path } of zipBackups(blanker.context)) {
    const folder = join(blanker.scratch, "zip");
    try {
      members += await redactZip(blanker, path, folder);
    } catch (error) {
      blanker.failed.push(`${path} may still hold it: ${messageOf(error)}`);
    } finally {
      discard(folder);
    }
  }
  return members;
}

async function redactZip(blanker: Blanker, path: string, folder: string): Promise<number> {
  const { extract, openZip, writeZip } = await import("../../archive/zip/zip_file.ts");
  const files: { name: string; mtime: number; copy: string }[] = [];
  {
    using zip = await openZip(path);
    for (const [i, member] of zip.members.entries()) {
      const copy = join(folder, `${i}`);
      await extract(member, copy);
      files.push({ name: member.name, mtime: member.mtime, copy });
    }
  }
  const holding = files.filter(({ name, copy }) => blanker.blankFile(copy, `${path}/${name}`, name.endsWith(".zst")));
  if (holding.length === 0 || !blanker.apply) return holding.length;
  await writeZip(path, undefined, async (add) => {
    for (const { name, mtime, copy } of files) {
      await add(name, stored({ path: copy }, 0, Infinity), Deno.statSync(copy).size, mtime);
    }
  });
  return holding.length;
}
