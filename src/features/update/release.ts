// What a release consists of. The build writes it and `aht update` reads it.
import { isSecure } from "../../base/addresses.ts";
import { BadInput } from "../../base/errors.ts";
import { readText } from "../../base/files.ts";
import { parseObject } from "../../base/json.ts";
import { compareReleases } from "../../base/releases.ts";
import { builtFile, thisBuild } from "../../base/self.ts";
import { executableName, type Target } from "../../platform/targets.ts";

export const SUMS_FILE = "SHA256SUMS";
/** In a build: `{ version: 1, address }`. */
export const STAMP_FILE = "release.json";

export function releaseFileName(version: string, { name, system }: Target): string {
  return executableName(system, `aht-${version}-${name}`);
}

export const tarballName = (version: string): string => `aht-${version}.tgz`;

/** The address that this aht was built with, if any. */
export function builtInAddress(): string | undefined {
  return thisBuild().kind === "source" ? undefined : parseObject(readText(builtFile(STAMP_FILE)))?.address ?? undefined;
}

/** The address of a folder of release files, with no slash at its end. Throws BadInput. */
export function releaseAddress(text: string): string {
  const url = URL.parse(text.trim());
  // The checksums come the same way as the program, so that way must be one that nobody can alter.
  if (!url || !isSecure(url) || url.search || url.hash || url.username || url.password) {
    throw new BadInput(`A release address is the https:// address of the folder that has ${SUMS_FILE}, with no query.`);
  }
  return url.href.replace(/\/+$/, "");
}

export interface Offer {
  version: string;
  file: string;
  sha256: string;
}

/** The newest executable for a target that a list of checksums names. */
export function offerIn(sums: string, target: Target): Offer | undefined {
  return [...sums.matchAll(/^([\da-f]{64}) [ *](aht-(\d+\.\d+\.\d+)-\S+)\r?$/gim)]
    .map(([, sha256, file, version]) => ({ version, file, sha256: sha256.toLowerCase() }))
    .filter(({ version, file }) => file === releaseFileName(version, target))
    .sort((a, b) => compareReleases(b.version, a.version))[0];
}
