import { join } from "node:path";
import type { Agent, Store } from "../../../agents/contract/agent.ts";
import { agentNamed } from "../../../agents/mod.ts";
import { attempt, messageOf } from "../../../base/errors.ts";
import { FileFacts } from "../../../base/file_facts.ts";
import { list, lstat, readText } from "../../../base/files.ts";
import { asCount, asList, asText, mapStrings, parseObject } from "../../../base/json.ts";
import { PathMap } from "../../../base/path_map.ts";
import { compareText } from "../../../base/text.ts";
import type { Context } from "../../../projects/context.ts";
import { Survey } from "../../../projects/stores.ts";
import type { Transaction } from "../../../projects/transaction.ts";
import { packEach } from "../capture.ts";
import { backupFolder } from "../layout.ts";
import { reachableFormerFolders } from "../location.ts";
import type { Incoming } from "../put_back/incoming.ts";

const NAME = /^(\d{8}-\d{6}(?:-\d+)?)\.zip$/;

/** `<id>/<stamp>.zip` in `backup_dir`, as the original aht wrote it. The rest is from its sidecar, which may be absent. */
export interface ZipBackup {
  project: string;
  stamp: string;
  path: string;
  folder?: string;
  created_at?: string;
  backends?: string[];
  files?: number;
  bytes?: number;
  file_refs?: string[];
}

/** Each project's newest first. */
export function zipBackups(context: Context): ZipBackup[] {
  return [backupFolder(context), ...reachableFormerFolders(context)].flatMap((root) =>
    list(root).filter(({ isDirectory }) => isDirectory).flatMap(({ name }) => zipsIn(join(root, name), name))
  );
}

function zipsIn(holder: string, project: string): ZipBackup[] {
  const stamps = (attempt(() => list(holder)) ?? []).flatMap(({ name }) => NAME.exec(name)?.[1] ?? [])
    .sort((a, b) => compareText(b, a));
  const sidecars = stamps.map((stamp) => parseObject(attempt(() => readText(join(holder, `${stamp}.meta.json`)))));
  const texts = (value: unknown) => asList(value).map(asText).filter(Boolean);
  return stamps.map((stamp, i) => {
    const own = sidecars[i];
    const nearest = own ?? sidecars.find(Boolean);
    return {
      project,
      stamp,
      path: join(holder, `${stamp}.zip`),
      folder: asText(nearest?.real_path) || undefined,
      file_refs: texts(nearest?.file_refs),
      created_at: asText(own?.created_at) || undefined,
      backends: texts(own?.backends),
      files: asCount(own?.files) || undefined,
      bytes: asCount(own?.bytes) || undefined,
    };
  });
}

/**
 * The history in one project's zips, the newest version of each file. The files are laid out as the stores that they
 * came from, below `scratch`, and packed by the agents' drivers: only what a driver takes for history gets any further.
 */
export async function unpackZipBackups(
  transaction: Transaction,
  zips: readonly ZipBackup[],
  target: string,
  scratch: string,
): Promise<Incoming[]> {
  if (zips.length === 0) return [];
  const { context } = transaction;
  const { platform } = context;
  const { project } = zips[0];
  const home = join(scratch, crypto.randomUUID());
  const roots = [...new Set([...zips.flatMap(({ folder }) => folder ?? []), target])];
  const stores = new Map<Agent, Store>();
  const storeOf = (agent: Agent): Store => {
    const machine = { home, env: {}, platform };
    const facts = new FileFacts();
    return stores.get(agent) ??
      stores.set(agent, { ...machine, root: agent.roots(machine)[0], facts, knownFolders: roots }).get(agent)!;
  };
  const [{ extract, openZip }, { placeOfMember }] = await Promise.all([
    import("./zip_file.ts"),
    import("./member_places.ts"),
  ]);
  const passOver = (what: string) => (error: unknown) =>
    transaction.note(`${what} was passed over: ${messageOf(error)}`);
  for (const { path } of zips) {
    using zip = await openZip(path).catch(passOver(path)) ?? undefined;
    for (const member of zip?.members ?? []) {
      const [backend, ...rest] = member.name.split("/");
      const agent = agentNamed(backend);
      if (!agent) continue;
      await placeOfMember(agent, storeOf(agent), roots[0], rest.join("/"))
        .then((place) => lstat(place) ? undefined : extract(member, place)).catch(passOver(member.name));
    }
  }

  const incoming: Incoming[] = [];
  const atHome = new PathMap([{ from: home, to: context.home }], platform.spelling);
  for (const [agent, store] of stores) {
    const survey = await Survey.of(agent, store);
    const before = incoming.length;
    const holdings = survey.items.map((item) => ({ survey, item }));
    // With no sidecar, the project was the outermost folder that its sessions name.
    const outermost = survey.history.sessions.map(({ folder }) => folder).filter(Boolean).sort((a, b) =>
      a.length - b.length
    );
    for await (const [, item] of packEach(holdings, ({ item }, reason) => passOver(item.folder)(reason))) {
      const root = [...roots, ...outermost].find((root) => platform.spelling.contains(root, item.folder)) ??
        item.folder;
      const detail = item.detail && JSON.parse(mapStrings(JSON.stringify(item.detail), (text) => atHome.apply(text)));
      incoming.push({ agent: agent.name, item: { ...item, detail }, root, target, project });
    }
    if (incoming.length === before) {
      transaction.note(
        `${agent.label}'s files in ${zips[0].path} are in a layout that it no longer reads. They stay in the zip.`,
      );
    }
  }
  return incoming;
}
