import { attempt } from "../../base/errors.ts";
import { readMarker } from "../../projects/markers.ts";
import type { State } from "../../projects/state.ts";
import type { FoundCopy } from "./findings.ts";

/** Moves that have been seen, and neither accepted nor declined. */
export function undecidedMoves({ registry, claims }: State): { uuid: string; from: string; to: string }[] {
  return [...claims.lastSeen].filter(([uuid, to]) => registry.declined.get(uuid) !== to)
    .map(([uuid, to]) => ({ uuid, from: registry.projects.get(uuid)?.real_path ?? uuid, to }));
}

export interface UnaskedMove {
  uuid: string;
  from: string;
  to: string;
  operation: string;
}

/** Moves that were followed where no question could be shown, and that the user has not been told of. */
export function unaskedMoves({ registry }: State): UnaskedMove[] {
  return [...registry.projects].flatMap(([uuid, { real_path: to, followed_unasked }]) =>
    followed_unasked ? [{ uuid, to, ...followed_unasked }] : []
  );
}

/** Copies that have been seen, and still carry their source's marker. */
export function undecidedCopies({ registry }: State): FoundCopy[] {
  return [...registry.undecidedCopies].flatMap(([copy_path, uuid]) => {
    const src = registry.projects.get(uuid)?.real_path;
    return src && src !== copy_path && attempt(() => readMarker(copy_path)) === uuid ? [{ uuid, src, copy_path }] : [];
  });
}
