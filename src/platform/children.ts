import { join } from "node:path";
import { attempt } from "../base/errors.ts";
import { run } from "../base/programs.ts";
import type { Account } from "./contract/autostart.ts";

/** Ends a child that is running. On Windows a launcher is a cmd, whose end alone would leave its program running. */
export async function endChild({ platform, env }: Account, child: Deno.ChildProcess): Promise<void> {
  if (platform.name === "windows") {
    const taskkill = join(env.SystemRoot ?? env.SYSTEMROOT ?? "C:\\Windows", "System32", "taskkill.exe");
    await run([taskkill, "/f", "/t", "/pid", `${child.pid}`], { env });
  }
  attempt(() => child.kill());
  await child.status;
}
