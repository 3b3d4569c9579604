import { BadUsage } from "../../base/errors.ts";
import { flagName } from "../contract/fields.ts";
import type { Input } from "../contract/spec.ts";
import { isGiven } from "../runner/input.ts";
import type { team } from "./specs.ts";

type TeamInput = Input<typeof team>;

const FIELDS: Record<NonNullable<TeamInput["action"]>, (keyof TeamInput)[]> = {
  status: [],
  login: ["apiUrl", "appUrl", "apiKeyStdin", "project", "backfill"],
  logout: ["workspace"],
  route: ["target", "workspace", "remove", "backfill"],
  backfill: ["target", "project"],
  sync: ["retry", "auto"],
};

/** Throws BadUsage for a field of another action. Ignoring it could make the user think that less is shared than is. */
export function checkUsage({ action = "status", ...input }: TeamInput): void {
  const allowed: string[] = FIELDS[action];
  const stray = Object.entries(input).find(([key, value]) => isGiven(value) && !allowed.includes(key))?.[0];
  if (stray) {
    throw new BadUsage(`aht team ${action} does not take ${stray === "target" ? input.target : flagName(stray)}.`);
  }
}
