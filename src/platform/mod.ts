import type { Environment } from "../base/typed_path.ts";
import { linux } from "./linux/mod.ts";
import { macos } from "./macos/mod.ts";
import type { Platform } from "./platform.ts";
import { windows } from "./windows/mod.ts";

export type PlatformSource = (home: string, env: Environment) => Platform;

/** The system that aht runs on. */
export function nativePlatform(home: string, env: Environment): Platform {
  return (Deno.build.os === "windows" ? windows : Deno.build.os === "darwin" ? macos : linux)(home, env);
}

let source: PlatformSource = nativePlatform;

/** The platform of a new context. */
export function currentPlatform(home: string, env: Environment): Platform {
  return source(home, env);
}

/** For an entry point other than `main.ts`: says where every context of this thread gets its platform. */
export function usePlatform(chosen: PlatformSource): void {
  source = chosen;
}
