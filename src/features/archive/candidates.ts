import type { PackedSession } from "../../agents/contract/bundle.ts";
import { agentNamed } from "../../agents/mod.ts";
import type { Context } from "../../projects/context.ts";
import { type Evidence, gatherEvidence } from "../orphans/evidence.ts";
import { FolderRanking } from "../orphans/ranking.ts";
import type { Archived } from "./catalog.ts";
import { openEntry, sessionIdOf } from "./entries.ts";
import { type Archive, projectKey } from "./snapshots.ts";
import { zipBackups } from "./zip/original.ts";

const MOST_CANDIDATES = 8;

/** A backup that may be a folder's. */
export interface Candidate {
  uuid: string;
  real_path: string;
  stamp: string;
  score: number;
  reasons: string[];
}

/** The archived projects that anything in a folder speaks for, best first. */
export async function candidates(
  context: Context,
  archive: Archive,
  items: Archived[],
  folder: string,
): Promise<Candidate[]> {
  const ranking = new FolderRanking([folder]);
  const { spelling } = context.platform;
  const found: Candidate[] = [];
  const rank = (uuid: string, real_path: string, stamp: string, evidence: Evidence) => {
    const { score, reasons } = ranking.rank(evidence).find(({ path }) => path === folder) ?? {};
    if (score && reasons) found.push({ uuid, real_path, stamp, score, reasons });
  };
  const byProject = Map.groupBy(
    items.filter(({ entry }) => sessionIdOf(entry) && agentNamed(entry.agent)),
    ({ snapshot }) => snapshot.key,
  );
  for (const own of byProject.values()) {
    const toRead = await Promise.all(own.map(async ({ entry }) => ({
      reader: await agentNamed(entry.agent)!.reader(),
      session: openEntry(archive.content, entry) as PackedSession,
    })));
    const { snapshot, root, entry } = own.reduce((a, b) => b.entry.at > a.entry.at ? b : a);
    rank(snapshot.project ?? snapshot.key, root, snapshot.stamp, gatherEvidence(entry.root, toRead, spelling));
  }
  for (
    const [{ project, folder: old = "", stamp, file_refs: files = [] }] of Map.groupBy(
      zipBackups(context),
      ({ project }) => project,
    ).values()
  ) {
    if (!byProject.has(projectKey(project, old))) {
      rank(project, old, stamp, { ...gatherEvidence(old, [], spelling), files });
    }
  }
  return found.sort((a, b) => b.score - a.score).slice(0, MOST_CANDIDATES);
}
