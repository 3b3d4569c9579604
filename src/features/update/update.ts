import { basename, dirname, join } from "node:path";
import { Failure, messageOf, Refused } from "../../base/errors.ts";
import { discard } from "../../base/files.ts";
import { lockFile } from "../../base/locks.ts";
import { compareReleases } from "../../base/releases.ts";
import { type Build, thisBuild } from "../../base/self.ts";
import { realPath } from "../../base/typed_path.ts";
import { VERSION } from "../../base/version.ts";
import { replaceExecutable } from "../../platform/executables.ts";
import { SYSTEM_NAME } from "../../platform/system_name.ts";
import { executableName, THIS_TARGET } from "../../platform/targets.ts";
import type { Context } from "../../projects/context.ts";
import { chooseAutostart, restartWatcher } from "../setup/login.ts";
import { type Manager, managerOf, versionOfExecutable } from "../setup/origin.ts";
import { tellWatcher } from "../setup/watcher_control.ts";
import { downloadFile, downloadText } from "./download.ts";
import { builtInAddress, type Offer, offerIn, releaseAddress, SUMS_FILE, tarballName } from "./release.ts";

export interface UpdateOptions {
  /** Only look. */
  check?: boolean;
  /** A release address in place of the built-in one. */
  from?: string;
  build?: Build;
  /** Called before the long download. */
  starting?(offer: Offer): void;
}

export interface Update {
  status: "current" | "available" | "updated";
  /** The version that was running. */
  version: string;
  latest: string;
  /** How to get the new version, where `aht update` is not the way. */
  advice: string | null;
  /** Null when no watcher had to be restarted. */
  watcher: "restarted" | "failed" | null;
}

const BY_MANAGER: Record<Exclude<Manager, "npm">, string> = {
  Homebrew: "Homebrew has installed this aht. Update it with: brew upgrade aht",
  Scoop: "Scoop has installed this aht. Update it with: scoop update aht",
  winget: "winget has installed this aht. Update it with: winget upgrade aht.aht",
  Nix: "Nix has installed this aht, so update it with Nix.",
  system: "The system's package manager has installed this aht, so update it with that.",
  app: "This aht is part of aht.app. Replace the app with that of the new release.",
};

/** How a build is updated that may not replace itself. */
function adviceFor(build: Build, tarball = "the new release's .tgz file"): string | null {
  const manager = managerOf(build);
  if (manager === "npm") return `npm has installed this aht. Update it with npm install -g and ${tarball}`;
  if (manager) return BY_MANAGER[manager];
  return build.kind === "compiled"
    ? null
    : "This aht was built from a clone. There, run: git pull && deno task install";
}

/** Replaces the executable by the latest release's. Throws Failure, or Refused for a build that is not aht's to replace. */
export async function update(context: Context, options: UpdateOptions = {}): Promise<Update> {
  const { check, from, build = thisBuild() } = options;
  const address = from === undefined ? builtInAddress() : releaseAddress(from);
  if (!address) {
    throw new Refused(
      adviceFor(build) ?? "This aht was built without a release address. Name one with: aht update --from ADDRESS",
    );
  }
  const offer = THIS_TARGET && offerIn(await downloadText(`${address}/${SUMS_FILE}`), THIS_TARGET);
  if (!offer) throw new Failure(`${address}/${SUMS_FILE} lists no aht for ${SYSTEM_NAME}.`);

  const found = { version: VERSION, latest: offer.version, advice: null, watcher: null };
  if (compareReleases(offer.version, VERSION) <= 0) return { status: "current", ...found };
  const advice = adviceFor(build, `${address}/${tarballName(offer.version)}`);
  if (check) return { status: "available", ...found, advice };
  if (advice) throw new Refused(`aht ${offer.version} is out. ${advice}`);

  using lock = lockFile(join(context.dataFolder, "run", "update.lock"));
  if (!lock) throw new Refused("Another aht update is under way.");
  const path = realPath(build.main), staging = stagingBeside(path);
  try {
    options.starting?.(offer);
    const fresh = join(staging, executableName(context.platform.name));
    await fetchVerified(context, address, offer, fresh, Deno.statSync(path).mode ?? 0o755);
    const watcher = await withWatcherStopped(context, build, () => replaceExecutable(context.platform, path, fresh));
    context.log.write("info", `Updated aht ${VERSION} to ${offer.version}`);
    return { status: "updated", ...found, watcher };
  } finally {
    discard(staging);
  }
}

/** On the executable's own disk, so that a rename swaps it. What an interrupted update has left there goes. */
function stagingBeside(path: string): string {
  const folder = join(dirname(path), `.${basename(path)}.update`);
  try {
    discard(folder);
    Deno.mkdirSync(folder, { mode: 0o700 });
    return folder;
  } catch (error) {
    throw new Failure(`${path} cannot be replaced, as its folder cannot be written to: ${messageOf(error)}`);
  }
}

async function fetchVerified({ env }: Context, address: string, offer: Offer, path: string, mode: number) {
  const { file, sha256, version } = offer;
  if (await downloadFile(`${address}/${file}`, path) !== sha256) {
    throw new Failure(`${file} does not have the checksum that ${SUMS_FILE} gives for it. Nothing was changed.`);
  }
  Deno.chmodSync(path, mode & 0o777);
  if (await versionOfExecutable(path, env) !== version) {
    throw new Failure(`${file} does not run as aht ${version} on this system. Nothing was changed.`);
  }
}

/** A watcher that saw the swap would start its own successor, at the same time as this does. */
async function withWatcherStopped(context: Context, build: Build, swap: () => void): Promise<Update["watcher"]> {
  // One that is too busy to answer still stops later, so the user must hear that it has no successor.
  const wasRunning = await tellWatcher(context, "stop").catch(() => true);
  const startAgain = async (): Promise<Update["watcher"]> => {
    if (!wasRunning) return null;
    const { autostart, usable } = await chooseAutostart(context);
    const manager = usable && autostart.start && autostart.isInstalled() ? autostart : undefined;
    return await restartWatcher(context, manager, build).catch(() => false) ? "restarted" : "failed";
  };
  try {
    swap();
  } catch (error) {
    await startAgain();
    throw error;
  }
  return await startAgain();
}
