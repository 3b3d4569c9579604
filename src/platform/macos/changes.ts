// `Deno.watchFs` runs in a second process, `aht watch --relay`, which takes orders and reports in lines of JSON.
import { messageOf } from "../../base/errors.ts";
import { selfCommand } from "../../base/self.ts";
import type { ChangeListener } from "../contract/changes.ts";

type Bytes = Uint8Array<ArrayBuffer>;
/** Without `paths`, the watch is to end. */
type Order = { id: number; paths?: readonly string[]; deep?: boolean };
/** With neither `path` nor `failed`, something unknown has changed. */
type Report = { id: number; path?: string; structural?: boolean; failed?: string };

async function* messages<T>(stream: ReadableStream<Bytes>): AsyncGenerator<T> {
  let rest = "";
  for await (const text of stream.pipeThrough(new TextDecoderStream())) {
    const lines = (rest + text).split("\n");
    rest = lines.pop()!;
    for (const line of lines) yield JSON.parse(line);
  }
}

/** A write fails only when the other side has ended, which its reader notices. */
function send(writer: WritableStreamDefaultWriter<Bytes>, message: Order | Report): void {
  writer.write(new TextEncoder().encode(`${JSON.stringify(message)}\n`)).catch(() => {});
}

let relay: Relay | undefined;

class Relay {
  private readonly listeners = new Map<number, ChangeListener>();
  private readonly orders: WritableStreamDefaultWriter<Bytes>;
  private lastId = 0;

  constructor() {
    const [program, ...args] = selfCommand(["watch", "--relay"]);
    const child = new Deno.Command(program, { args, stdin: "piped", stdout: "piped", stderr: "null" }).spawn();
    this.orders = child.stdin.getWriter();
    this.listen(child);
  }

  watch(paths: readonly string[], deep: boolean, listener: ChangeListener): Disposable {
    const id = ++this.lastId;
    this.listeners.set(id, listener);
    send(this.orders, { id, paths, deep });
    return {
      [Symbol.dispose]: () => {
        if (this.listeners.delete(id)) send(this.orders, { id });
        if (this.listeners.size === 0) this.end();
      },
    };
  }

  private async listen(child: Deno.ChildProcess): Promise<void> {
    for await (const { id, path, structural, failed } of messages<Report>(child.stdout)) {
      const listener = this.listeners.get(id);
      if (failed !== undefined) listener?.failed(failed);
      else if (path !== undefined) listener?.changed(path, structural!);
      else listener?.unknown();
    }
    this.end();
    for (const listener of [...this.listeners.values()]) listener.failed("the process that reports changes has ended");
    await child.status;
  }

  private end(): void {
    if (relay !== this) return;
    relay = undefined;
    this.orders.close().catch(() => {});
  }
}

/** Each watch begins a moment later, and then reports an unknown change for the time between. */
export function watchByRelay(paths: readonly string[], deep: boolean, listener: ChangeListener): Disposable {
  for (const path of paths) Deno.statSync(path);
  return (relay ??= new Relay()).watch(paths, deep, listener);
}

/** The second process. It ends with its input. */
export async function relayChanges(input: ReadableStream<Bytes>, output: WritableStream<Bytes>): Promise<void> {
  const reports = output.getWriter(), watchers = new Map<number, Deno.FsWatcher>();
  async function watch({ id, paths, deep }: Order): Promise<void> {
    const watcher = Deno.watchFs([...paths!], { recursive: deep! });
    watchers.set(id, watcher);
    send(reports, { id });
    for await (const { kind, paths, flag } of watcher) {
      if (flag === "rescan") send(reports, { id });
      else if (kind !== "access") {
        for (const path of paths) send(reports, { id, path, structural: kind !== "modify" });
      }
    }
  }
  for await (const order of messages<Order>(input)) {
    const { id } = order;
    if (order.paths) {
      watch(order).catch((error) => (watchers.delete(id), send(reports, { id, failed: messageOf(error) })));
    } else {
      watchers.get(id)?.close();
      watchers.delete(id);
    }
  }
}
