// FSEvents, called directly. `Deno.watchFs` opens every path that changes: that blocks on a FIFO, enters guarded folders,
// and drops this process's locks on a database.

const FRAMEWORKS = "/System/Library/Frameworks";
const SINCE_NOW = 0xffff_ffff_ffff_ffffn;
/** With `NO_DEFER`, the first event after a pause comes at once, and only those that follow it are gathered so long. */
const LATENCY_SECONDS = 0.05;
const NO_DEFER = 0x2;
const FILE_EVENTS = 0x10;

/** Events were merged or dropped, or a disk was mounted or unmounted. */
const MUST_RESCAN = 0x1 | 0x2 | 0x4 | 0x40 | 0x80;
/** Created, removed or renamed. */
const STRUCTURAL = 0x100 | 0x200 | 0x800;

const CORE_FOUNDATION = {
  CFStringCreateWithFileSystemRepresentation: { parameters: ["pointer", "buffer"], result: "usize" },
  CFArrayCreate: { parameters: ["pointer", "buffer", "isize", "pointer"], result: "usize" },
  CFRelease: { parameters: ["usize"], result: "void" },
} as const;

const CORE_SERVICES = {
  FSEventStreamCreate: { parameters: ["pointer", "pointer", "pointer", "usize", "u64", "f64", "u32"], result: "usize" },
  FSEventStreamSetExclusionPaths: { parameters: ["usize", "usize"], result: "u8" },
  FSEventStreamSetDispatchQueue: { parameters: ["usize", "usize"], result: "void" },
  FSEventStreamStart: { parameters: ["usize"], result: "u8" },
  // These may wait for a callback under way, which in turn waits for this thread.
  FSEventStreamStop: { parameters: ["usize"], result: "void", nonblocking: true },
  FSEventStreamInvalidate: { parameters: ["usize"], result: "void", nonblocking: true },
  FSEventStreamRelease: { parameters: ["usize"], result: "void", nonblocking: true },
} as const;

const DISPATCH = { dispatch_queue_create: { parameters: ["buffer", "pointer"], result: "usize" } } as const;

/** The stream, its context, the number of events, and arrays of their paths, flags and ids. */
const CALLBACK = {
  parameters: ["usize", "pointer", "usize", "pointer", "pointer", "pointer"],
  result: "void",
} as const;

export interface StreamListener {
  /** `path` has its links resolved. */
  changed(path: string, structural: boolean): void;
  unknown(): void;
}

function cText(text: string): Uint8Array<ArrayBuffer> {
  return new TextEncoder().encode(`${text}\0`);
}

class FsEvents {
  private readonly foundation = Deno.dlopen(`${FRAMEWORKS}/CoreFoundation.framework/CoreFoundation`, CORE_FOUNDATION);
  private readonly services = Deno.dlopen(`${FRAMEWORKS}/CoreServices.framework/CoreServices`, CORE_SERVICES);
  private readonly dispatch = Deno.dlopen("/usr/lib/libSystem.B.dylib", DISPATCH);
  private readonly queue = this.dispatch.symbols.dispatch_queue_create(cText("aht"), null);
  private readonly listeners = new Map<bigint, StreamListener>();
  /** Never closed, as the system may still be about to call it. */
  private readonly callback = new Deno.UnsafeCallback(
    CALLBACK,
    (stream, _context, count, paths, flags) => this.deliver(stream, Number(count), paths!, flags!),
  );

  open(folder: string, excluded: readonly string[], listener: StreamListener): Disposable {
    const services = this.services.symbols;
    const references: bigint[] = [];
    const release = () => references.forEach((reference) => this.foundation.symbols.CFRelease(reference));
    const paths = this.arrayOf([folder], references);
    const flags = NO_DEFER | FILE_EVENTS;
    const stream = services.FSEventStreamCreate(
      null,
      this.callback.pointer,
      null,
      paths,
      SINCE_NOW,
      LATENCY_SECONDS,
      flags,
    );
    if (!stream) {
      release();
      throw new Error(`FSEvents refused ${folder}`);
    }
    if (excluded.length > 0) services.FSEventStreamSetExclusionPaths(stream, this.arrayOf(excluded, references));
    services.FSEventStreamSetDispatchQueue(stream, this.queue);
    if (!services.FSEventStreamStart(stream)) {
      this.free(stream).then(release);
      throw new Error(`FSEvents could not start for ${folder}`);
    }
    this.listeners.set(stream, listener);
    this.callback.ref();
    return this.closer(stream, release);
  }

  /** The array does not retain its strings, so all are added to `references` and kept until the stream is freed. */
  private arrayOf(paths: readonly string[], references: bigint[]): bigint {
    const { CFArrayCreate, CFStringCreateWithFileSystemRepresentation } = this.foundation.symbols;
    const strings = paths.map((path) => CFStringCreateWithFileSystemRepresentation(null, cText(path)));
    if (strings.includes(0n)) throw new Error(`FSEvents cannot take the name of ${paths.join(", ")}`);
    const array = CFArrayCreate(null, BigUint64Array.from(strings), BigInt(strings.length), null);
    references.push(array, ...strings);
    return array;
  }

  private closer(stream: bigint, release: () => void): Disposable {
    const closing = new DisposableStack();
    closing.defer(async () => {
      this.listeners.delete(stream);
      await this.services.symbols.FSEventStreamStop(stream);
      await this.free(stream);
      release();
      this.callback.unref();
    });
    return closing;
  }

  private async free(stream: bigint): Promise<void> {
    await this.services.symbols.FSEventStreamInvalidate(stream);
    await this.services.symbols.FSEventStreamRelease(stream);
  }

  private deliver(stream: bigint, count: number, paths: Deno.PointerObject, flags: Deno.PointerObject): void {
    const pathList = new Deno.UnsafePointerView(paths);
    const flagList = new Deno.UnsafePointerView(flags);
    for (let i = 0; i < count; i++) {
      // A listener can close its stream half-way through a batch.
      const listener = this.listeners.get(stream);
      const bits = flagList.getUint32(i * 4);
      if (bits & MUST_RESCAN) listener?.unknown();
      else listener?.changed(Deno.UnsafePointerView.getCString(pathList.getPointer(i * 8)!), (bits & STRUCTURAL) !== 0);
    }
  }
}

let fsEvents: FsEvents | undefined;

/** Reports changes at any depth in a folder, except in up to eight `excluded` ones. Throws if the system refuses. */
export function openStream(folder: string, excluded: readonly string[], listener: StreamListener): Disposable {
  fsEvents ??= new FsEvents();
  return fsEvents.open(folder, excluded, listener);
}
