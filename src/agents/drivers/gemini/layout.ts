import { basename, dirname, join } from "node:path";
import { digest } from "../../../base/builtins.ts";
import { attempt } from "../../../base/errors.ts";
import { list, lstat, readText } from "../../../base/files.ts";
import { isObject, parseObject } from "../../../base/json.ts";
import { FolderIndex } from "../../../base/path_map.ts";
import { realPath } from "../../../base/typed_path.ts";
import type { Step, Unit } from "../../../plan/steps.ts";
import type { Machine, Store } from "../../contract/agent.ts";
import type { StateKind } from "../../shared/state_files.ts";

export const MARKER = ".project_root", PROMPTS = "prompt history";
/** Names in a bundle. A `.json` is the older form: one document, written anew for each message. */
export const TRANSCRIPT = "transcript.jsonl", DOCUMENT = "transcript.json";

/** Folders in a bundle, for the other files that releases up to early 2026 gave a session's id. */
export const PARTS = "parts", SUBAGENT_PARTS = "subagent-parts";

/** Joins a kind of state and its place, where the folder is not known. */
export const UNDER = " under ";

export const STATE_KINDS: StateKind[] = [
  { kind: "memory", names: /^memory$/ },
  { kind: "saved chats", names: /^checkpoint-.*\.json$/ },
  { kind: PROMPTS, names: /^logs\.json$/, minor: true },
  { kind: "shell history", names: /^shell_history$/, minor: true },
];

/** What a project's folder in the store holds for one session apart from its transcript, by its name in a bundle. */
export function companionsOf(place: string, id: string): [prefix: string, folder: string][] {
  return [
    ["session", join(place, id)],
    ["subagents", join(place, "chats", id)],
    ["tool-outputs", join(place, "tool-outputs", `session-${id}`)],
  ];
}

/** Earlier releases named a project's folder in the store by this hash. */
export const hashName = (folder: string): string => digest("sha256", folder);
export const isHashed = (place: string): boolean => /^[0-9a-f]{64}$/.test(basename(place));

export function comparable({ platform }: Machine, folder: string): string {
  return platform.name === "windows" ? folder.toLowerCase() : folder;
}

/** Gives a path that Gemini has lower-cased its case back, as far as aht or the disk knows it. The hash depends on it. */
export function respelling({ platform: { name, spelling }, knownFolders }: Store): (folder: string) => string {
  if (name !== "windows") return (folder) => folder;
  const known = new FolderIndex(spelling, knownFolders.map((folder) => [folder, folder]));
  return (folder) => {
    const around = known.around(folder), likely = around ? spelling.rebase(folder, around, around) : folder;
    const real = known.at(folder) ?? (folder && attempt(() => realPath(likely)));
    return real && spelling.same(real, folder) ? real : likely;
  };
}

/** Gemini gives each folder a short name, its slug, which cannot be computed. Use one object for one plan. */
export class Slugs {
  /** From `projects.json`. Gemini rebuilds it from the markers, so it is only read. */
  readonly registered: Map<string, string>;
  private readonly markers = new Map<string, string[]>();
  private readonly claimed = new Map<string, string>();
  private readonly bases: string[];
  private readonly registry: string;

  constructor(private readonly store: Store) {
    this.bases = [store.root, join(dirname(store.root), "history")];
    this.registry = join(dirname(store.root), "projects.json");
    const projects = parseObject(readText(this.registry))?.projects;
    const entries = Object.entries<string>(isObject(projects) ? projects : {});
    this.registered = new Map(entries.every(([, slug]) => /^[a-z0-9-]+$/.test(slug)) ? entries : []);
  }

  /** The folder whose sessions lie under a slug. */
  ownerOf(slug: string): string | undefined {
    return this.markersOf(slug)[0] ?? this.registered.entries().find(([, known]) => known === slug)?.[0];
  }

  /** The slug that Gemini would use in a folder, if it has one already. */
  of(folder: string): string | undefined {
    const wanted = comparable(this.store, folder), registered = this.registered.get(wanted);
    const fits = (slug: string) => this.markersOf(slug).every((owner) => comparable(this.store, owner) === wanted);
    if (registered && fits(registered)) return registered;
    return this.bases.flatMap(list).map(({ name }) => name)
      .find((slug) => this.markersOf(slug).length > 0 && fits(slug));
  }

  /** Gemini copies a folder's hashed place into its slug only while that is unused. */
  isUsed(folder: string): boolean {
    const slug = this.of(folder);
    return slug !== undefined && list(join(this.store.root, slug)).some(({ name }) => name !== MARKER);
  }

  hashedPlace(folder: string): string {
    return join(this.store.root, hashName(folder));
  }

  /** Where Gemini looks for a folder's files once the steps of `unit` have run. */
  placeFor(folder: string): string {
    const names = list(this.store.root).map(({ name }) => name);
    const beforeSlugs = !lstat(this.registry) && names.some(isHashed) && !names.some((name) => this.ownerOf(name));
    if (beforeSlugs) return this.hashedPlace(folder);
    if (!this.claimed.has(folder)) this.claimed.set(folder, this.of(folder) ?? this.freeSlug(folder));
    return join(this.store.root, this.claimed.get(folder)!);
  }

  /** The steps, after those that mark new places as their folders' own. */
  unit(steps: Step[], notes?: string[]): Unit {
    const marks = [...this.claimed].flatMap(([folder, slug]): Step[] => {
      const path = join(this.store.root, slug, MARKER);
      return steps.length === 0 || lstat(path)
        ? []
        : [{ do: "create", path, content: { text: comparable(this.store, folder) } }];
    });
    const locks = marks.length > 0 ? [{ kind: "folder" as const, path: `${this.registry}.lock` }] : [];
    return { steps: [...marks, ...steps], locks, notes };
  }

  private markersOf(slug: string): string[] {
    if (!this.markers.has(slug)) {
      // One that is empty is being written.
      const owners = this.bases.flatMap((base) => attempt(() => readText(join(base, slug, MARKER)))?.trim() || []);
      this.markers.set(slug, owners);
    }
    return this.markers.get(slug)!;
  }

  private freeSlug(folder: string): string {
    const leaf = folder.split(/[\\/]/).at(-1)!.toLowerCase().replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "");
    const taken = new Set([...this.registered.values(), ...this.claimed.values(), "bin"]);
    for (let n = 0;; n++) {
      const slug = (leaf || "project") + (n > 0 ? `-${n}` : "");
      if (!taken.has(slug) && !isHashed(slug) && !this.bases.some((base) => lstat(join(base, slug)))) return slug;
    }
  }
}
