import * as zip from "@zip.js/zip.js";
import { dirname } from "node:path";
import { BadInput, messageOf, unlessAbsent } from "../../../base/errors.ts";
import { discard, makeFolder, readAt, renameOver, syncFile, writeAll } from "../../../base/files.ts";

zip.configure({ useWebWorkers: false });

/** Gives the password for an encrypted zip. It is asked only if there is need. */
export type PasswordSource = () => Promise<string | undefined>;

export interface Member {
  /** With `/` between its parts. It is untrusted. */
  name: string;
  size: number;
  mtime: number;
  /** Streams the content. Throws BadInput if it is damaged or the password is wrong. */
  read(take: (bytes: Uint8Array) => void): Promise<void>;
}

class FileReader extends zip.Reader<Deno.FsFile> {
  constructor(private readonly file: Deno.FsFile) {
    super(file);
    this.size = file.statSync().size;
  }

  override readUint8Array(index: number, length: number): Promise<Uint8Array> {
    return Promise.resolve(readAt(this.file, index, Math.min(length, this.size)));
  }
}

/** A zip's files. Links and folders are left out. */
export async function openZip(path: string, passwordOf?: PasswordSource): Promise<Disposable & { members: Member[] }> {
  const file = unlessAbsent(() => Deno.openSync(path));
  if (!file) throw new BadInput(`There is no file ${path}.`);
  try {
    const all = await new zip.ZipReader(new FileReader(file)).getEntries().catch((error) => {
      throw new BadInput(`${path} cannot be read as a zip: ${messageOf(error)}.`);
    });
    const entries = all.filter((entry): entry is zip.FileEntry => !entry.directory && !isLink(entry));
    const locked = entries.some(({ encrypted }) => encrypted);
    const password = locked ? await passwordOf?.() : undefined;
    if (locked && !password) throw new BadInput(`${path} is encrypted. Give its password with --password.`);
    const members = entries.map((entry) => memberOf(path, entry, password));
    return { members, [Symbol.dispose]: () => file.close() };
  } catch (error) {
    file.close();
    throw error;
  }
}

function isLink({ externalFileAttributes }: zip.Entry): boolean {
  return ((externalFileAttributes >>> 16) & 0o170000) === 0o120000;
}

function memberOf(path: string, entry: zip.FileEntry, password?: string): Member {
  const name = entry.filename.replaceAll("\\", "/");
  const size = entry.uncompressedSize;
  async function read(take: (bytes: Uint8Array) => void): Promise<void> {
    let seen = 0;
    let own: unknown;
    const write = (bytes: Uint8Array) => {
      if ((seen += bytes.length) > size) throw new Error("it is longer than the zip says");
      try {
        take(bytes);
      } catch (error) {
        throw own = error;
      }
    };
    await entry.getData(new WritableStream({ write }), { password, checkCrc32: true }).catch((error) => {
      if (messageOf(error) === zip.ERR_INVALID_PASSWORD) throw new BadInput(`That is not the password of ${path}.`);
      throw own ?? new BadInput(`${name} in ${path} is damaged: ${messageOf(error)}.`);
    });
  }
  return { name, size, mtime: entry.lastModDate.getTime(), read };
}

/** Writes a member to a new file, or leaves none. */
export async function extract({ read, mtime }: Member, path: string): Promise<void> {
  makeFolder(dirname(path));
  try {
    using file = Deno.openSync(path, { write: true, create: true, truncate: true, mode: 0o600 });
    await read((bytes) => writeAll(file, bytes));
  } catch (error) {
    discard(path);
    throw error;
  }
  Deno.utimeSync(path, new Date(mtime), new Date(mtime));
}

/** Adds a member from its pieces, which must come to `size` bytes. */
export type AddMember = (name: string, pieces: Iterable<Uint8Array>, size: number, mtime: number) => Promise<unknown>;

/** Writes a zip that has its name only once it is whole. A password means AES-256. */
export async function writeZip(
  path: string,
  password: string | undefined,
  fill: (add: AddMember) => Promise<void>,
): Promise<void> {
  const draft = `${path}.${Deno.pid}.tmp`;
  try {
    {
      using file = Deno.openSync(draft, { write: true, createNew: true, mode: 0o600 });
      const writer = new zip.ZipWriter(new WritableStream({ write: (bytes) => writeAll(file, bytes) }), { password });
      await fill((name, pieces, size, mtime) =>
        writer.add(name, { readable: ReadableStream.from(pieces), size } as zip.ReadableReader, {
          lastModDate: new Date(mtime),
        })
      );
      await writer.close();
      syncFile(file);
    }
    renameOver(draft, path);
  } finally {
    discard(draft);
  }
}
