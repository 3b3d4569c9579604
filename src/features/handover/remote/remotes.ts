import { basename, dirname, join, resolve } from "node:path";
import { attempt, BadInput, Refused } from "../../../base/errors.ts";
import { list, readText } from "../../../base/files.ts";
import { asText, type Foreign, parseObject } from "../../../base/json.ts";
import { run } from "../../../base/programs.ts";
import { didYouMean } from "../../../base/text.ts";
import type { Context } from "../../../projects/context.ts";
import { matcher } from "../../../projects/excludes.ts";
import { Registry } from "../../../projects/registry.ts";
import type { ConfigChange } from "../../settings/change.ts";
import type { Remote } from "./connection.ts";

const DEEPEST_INCLUDE = 8;
const NAME = /^[A-Za-z0-9_.-]+$/;
/** Nothing that ssh or rsync could take for an option, a path or a port. */
const DESTINATION = /^([\w.][\w.@+-]*@)?([\w][\w.-]*|[0-9a-f]*:[0-9a-f:]*:[0-9a-f]*)$/i;

/** Throws BadInput for an address that ssh could not be given. */
export function checkRemote(remote: Remote): Remote {
  if (DESTINATION.test(remote.ssh)) return remote;
  throw new BadInput(
    `${
      JSON.stringify(remote.ssh)
    } is not a host or USER@HOST. For a port or a key, give the host an entry in ~/.ssh/config.`,
  );
}

export function listRemotes({ settings }: Context): (Remote & { default: boolean })[] {
  const entries = Object.entries(settings.remotes);
  const chosen = settings.default_remote ?? (entries.length === 1 ? entries[0][0] : undefined);
  return entries.map(([name, { ssh }]) => ({ name, ssh, default: name === chosen }));
}

/** The named machine, or the default one. `host` stands in for one that is no longer in the settings. */
export function remoteNamed(context: Context, name?: string, host?: string): Remote {
  const all = listRemotes(context);
  const found = all.find((remote) => name === undefined ? remote.default : remote.name === name);
  if (found || (name && host)) return checkRemote({ name: found?.name ?? name!, ssh: found?.ssh ?? host! });
  if (all.length === 0) throw new BadInput("No other machine is set up. Add one with aht remote add NAME USER@HOST.");
  const names = all.map(({ name }) => name);
  if (name === undefined) {
    throw new BadInput(`Name a machine (${names.join(", ")}), or set one with aht remote default NAME.`);
  }
  throw new BadInput(`There is no machine ${name}.${didYouMean(name, names)} aht remote lists them.`);
}

/** The settings that add a machine, or with `replace` give it another address. The first one becomes the default. */
export function additionOf(context: Context, name: string, ssh = name, { replace = false } = {}): ConfigChange {
  if (!NAME.test(name) || name === "all") {
    throw new BadInput(
      `A machine's name has letters, digits, _, . and - only, and is not "all". Write aht remote add NAME USER@HOST.`,
    );
  }
  const { remotes, default_remote } = context.settings;
  const first = listRemotes(context).find((remote) => remote.default);
  if (Object.hasOwn(remotes, name) && remotes[name].ssh !== ssh && !replace) {
    throw new Refused(
      `There is a machine ${name} already, at ${remotes[name].ssh}. Choose another name, or if it is the same ` +
        `machine at a new address, run aht remote add ${name} ${ssh} --replace.`,
    );
  }
  const entry = { ...Object.hasOwn(remotes, name) ? remotes[name] : {}, ssh: checkRemote({ name, ssh }).ssh };
  return {
    set: [["remotes", { ...remotes, [name]: entry }], ["default_remote", default_remote ?? first?.name ?? name]],
  };
}

/** The settings that remove a machine. Throws Refused while a project is on it. */
export function removalOf(context: Context, name: string): ConfigChange {
  const { remotes, default_remote, offsite_backup } = context.settings;
  if (!Object.hasOwn(remotes, name)) remoteNamed(context, name);
  refuseRemovalInUse(new Registry(context), name);
  const rest = Object.entries(remotes).filter(([other]) => other !== name);
  return {
    set: [
      ["remotes", Object.fromEntries(rest)],
      ["default_remote", default_remote === name ? rest[0]?.[0] ?? null : default_remote],
      ["offsite_backup", offsite_backup === name ? null : offsite_backup],
    ],
  };
}

/** Throws Refused while a project is on the machine. */
export function refuseRemovalInUse({ projects }: Registry, name: string): void {
  const away = projects.values().find(({ away }) => away?.remote === name);
  if (away) throw new Refused(`${away.real_path} is on ${name}. Take it back first with aht reclaim.`);
}

/** The setting that makes a machine the default one. */
export function defaultChoiceOf(context: Context, name: string): ConfigChange {
  return { set: [["default_remote", remoteNamed(context, name).name]] };
}

export interface Discovered extends Remote {
  source: "ssh config" | "tailscale";
  online?: boolean;
  system?: string;
  added: boolean;
}

/** Machines that ssh's configuration or Tailscale knows. None of them is contacted. */
export async function discoverRemotes(context: Context): Promise<Discovered[]> {
  const folder = join(context.home, ".ssh");
  const added = new Set(listRemotes(context).map(({ ssh }) => ssh.replace(/.*@/, "")));
  const PATH = `${context.env.PATH}:/Applications/Tailscale.app/Contents/MacOS`;
  const { stdout } = await run(["tailscale", "status", "--json"], { env: { ...context.env, PATH }, timeoutMs: 10_000 });
  const peers = Object.values<Foreign>(parseObject(stdout)?.Peer ?? {}).filter((peer) =>
    /^(linux|macOS)$/.test(peer?.OS)
  );
  return [
    ...[...new Set(await hostsIn(join(folder, "config"), folder))].map((host) => ({
      name: host,
      ssh: host,
      source: "ssh config" as const,
    })),
    ...peers.map(({ DNSName, Online, OS }) => {
      const ssh = asText(DNSName).replace(/\.$/, "");
      return { name: ssh.split(".")[0], ssh, source: "tailscale" as const, online: Online === true, system: OS };
    }),
  ].filter(({ name, ssh }) => NAME.test(name) && DESTINATION.test(ssh)).map((found) => ({
    ...found,
    added: added.has(found.ssh),
  }));
}

/** The hosts that an ssh configuration names, with those of the files that it includes. */
async function hostsIn(file: string, sshFolder: string, depth = 0): Promise<string[]> {
  const hosts: string[] = [];
  const text = attempt(() => readText(file)) ?? "";
  for (const [, keyword, rest] of text.matchAll(/^[ \t]*(host|include)[ \t=]+([^#\r\n]*)/gim)) {
    for (const word of rest.matchAll(/"([^"]*)"|(\S+)/g).map(([, quoted, bare]) => quoted ?? bare)) {
      if (keyword.toLowerCase() === "host") hosts.push(word);
      else if (depth < DEEPEST_INCLUDE) {
        const pattern = resolve(sshFolder, word.replace(/^~(?=\/)/, ".."));
        const folder = dirname(pattern);
        const names = (attempt(() => list(folder)) ?? []).map(({ name }) => name);
        for (const name of names.filter(await matcher([basename(pattern)])).sort()) {
          hosts.push(...await hostsIn(join(folder, name), sshFolder, depth + 1));
        }
      }
    }
  }
  return hosts;
}
