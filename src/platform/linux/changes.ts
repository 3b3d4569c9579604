import { dirname, join } from "node:path";
import { attempt, messageOf } from "../../base/errors.ts";
import { list, stat } from "../../base/files.ts";
import type { ChangeListener } from "../contract/changes.ts";

/** Modify and attrib; then moved from and to, create, delete, delete self and move self. */
const WRITTEN = 0x6, STRUCTURAL = 0xfc0;
const ARRIVED = 0x180, OVERFLOW = 0x4000, ENDED = 0x8000, IS_FOLDER = 0x40000000;
const NONBLOCK_CLOEXEC = 0x80800, POLLIN = 1, ENOSPC = 28, HEADER = 16;

const SYMBOLS = {
  inotify_init1: { parameters: ["i32"], result: "i32" },
  inotify_add_watch: { parameters: ["i32", "buffer", "u32"], result: "i32" },
  inotify_rm_watch: { parameters: ["i32", "i32"], result: "i32" },
  poll: { parameters: ["buffer", "usize", "i32"], result: "i32", nonblocking: true },
  read: { parameters: ["i32", "buffer", "usize"], result: "isize" },
  __errno_location: { parameters: [], result: "pointer" },
} as const;

interface Subscriber {
  deep: boolean;
  listener: ChangeListener;
}

/** The process's one inotify instance: a user may have only 128. */
class Inotify {
  private readonly libc = Deno.dlopen("libc.so.6", SYMBOLS).symbols;
  private readonly errno = new Deno.UnsafePointerView(this.libc.__errno_location()!);
  private readonly descriptor = this.libc.inotify_init1(NONBLOCK_CLOEXEC);
  /** For each of the kernel's watches, who wants it and by which path. It is kept until the kernel says it has ended. */
  private readonly watches = new Map<number, Map<Subscriber, string>>();
  private listening = false;

  constructor() {
    if (this.descriptor < 0) throw new Error("the limit fs.inotify.max_user_instances is reached");
  }

  /** False if the path is gone or cannot be read. */
  add(subscriber: Subscriber, path: string, { followLinks = false } = {}): boolean {
    const id = this.libc.inotify_add_watch(
      this.descriptor,
      new TextEncoder().encode(`${path}\0`),
      WRITTEN | STRUCTURAL,
    );
    if (id < 0 && this.errno.getInt32() === ENOSPC) throw new Error("the limit fs.inotify.max_user_watches is reached");
    if (id < 0) return false;
    this.watches.set(id, (this.watches.get(id) ?? new Map()).set(subscriber, path));
    if (!this.listening) this.listen();
    for (const { name, isDirectory, isSymlink } of subscriber.deep ? attempt(() => list(path)) ?? [] : []) {
      const inner = `${path}/${name}`;
      if (isDirectory || (followLinks && isSymlink && attempt(() => stat(inner)?.isDirectory))) {
        this.add(subscriber, inner);
      }
    }
    return true;
  }

  remove(subscriber: Subscriber): void {
    for (const [id, paths] of this.watches) {
      const isUnwanted = paths.delete(subscriber) && paths.size === 0;
      if (isUnwanted && this.libc.inotify_rm_watch(this.descriptor, id) < 0) this.watches.delete(id);
    }
  }

  private async listen(): Promise<void> {
    this.listening = true;
    const buffer = new Uint8Array(64 << 10), view = new DataView(buffer.buffer), decoder = new TextDecoder();
    while (this.watches.size > 0) {
      await this.libc.poll(new Int32Array([this.descriptor, POLLIN]), 1n, -1);
      const size = Number(this.libc.read(this.descriptor, buffer, BigInt(buffer.length)));
      for (let at = 0; at < size;) {
        const id = view.getInt32(at, true), mask = view.getUint32(at + 4, true), length = view.getUint32(at + 12, true);
        this.tell(id, mask, decoder.decode(buffer.subarray(at + HEADER, at += HEADER + length)).split("\0", 1)[0]);
      }
    }
    this.listening = false;
  }

  private tell(id: number, mask: number, name: string): void {
    if (mask & OVERFLOW) return this.catchUp();
    if (mask & ENDED) return void this.watches.delete(id);
    for (const [subscriber, folder] of this.watches.get(id) ?? []) {
      const path = name ? join(folder, name) : folder;
      if (subscriber.deep && mask & IS_FOLDER && mask & ARRIVED) this.extend(subscriber, path);
      subscriber.listener.changed(path, (mask & WRITTEN) === 0);
    }
  }

  /** Among the events that were lost may be new folders, and the ends of watches. */
  private catchUp(): void {
    const wanted = Map.groupBy([...this.watches.values()].flatMap((paths) => [...paths]), ([subscriber]) => subscriber);
    for (const [id, paths] of this.watches) if (paths.size === 0) this.watches.delete(id);
    for (const [subscriber, entries] of wanted) {
      const paths = new Set(entries.map(([, path]) => path));
      for (const path of subscriber.deep ? paths : []) {
        if (!paths.has(dirname(path))) this.extend(subscriber, path);
      }
      subscriber.listener.unknown();
    }
  }

  private extend(subscriber: Subscriber, path: string): void {
    try {
      this.add(subscriber, path);
    } catch (error) {
      this.remove(subscriber);
      subscriber.listener.failed(messageOf(error));
    }
  }
}

let inotify: Inotify | undefined;

/** Below a deep watch, only links directly in the watched folder are followed. */
export function watchByInotify(paths: readonly string[], deep: boolean, listener: ChangeListener): Disposable {
  const instance = inotify ??= new Inotify(), subscriber = { deep, listener };
  using held = new DisposableStack();
  held.defer(() => instance.remove(subscriber));
  for (const path of paths) {
    if (!instance.add(subscriber, path, { followLinks: true })) throw new Error(`${path} cannot be watched`);
  }
  return held.move();
}
