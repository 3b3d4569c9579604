import { isSecure } from "../../base/addresses.ts";
import { nodeCrypto } from "../../base/builtins.ts";
import { Failure, messageOf } from "../../base/errors.ts";
import { syncFile, writeAll } from "../../base/files.ts";
import { byteSize } from "../../base/text.ts";

const STALL_MS = 60_000, MOST_REDIRECTS = 10, LARGEST_TEXT = 1 << 20, LARGEST_FILE = 1 << 30;

/** Follows redirects itself, since `fetch` would follow one to plain HTTP. */
async function request(url: URL, signal: AbortSignal): Promise<Response> {
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const response = await fetch(url, { signal, redirect: "manual" }), next = response.headers.get("location");
    if (response.ok) return response;
    await response.body?.cancel();
    if (!next) throw new Error(`the server answered ${response.status}`);
    url = new URL(next, url);
    if (!isSecure(url)) throw new Error("it leads to an address that is not https");
  }
  throw new Error("it is redirected without end");
}

/** Hands over the pieces of a download as they come. Throws Failure. */
async function receive(url: string, largest: number, take: (piece: Uint8Array) => void): Promise<void> {
  const stop = new AbortController();
  const wait = () => setTimeout(() => stop.abort(new Error("the server has stopped answering")), STALL_MS);
  let timer = wait(), size = 0;
  try {
    for await (const piece of (await request(new URL(url), stop.signal)).body ?? []) {
      clearTimeout(timer);
      timer = wait();
      if ((size += piece.length) > largest) throw new Error("it is larger than any release's");
      take(piece);
    }
  } catch (error) {
    const reason = messageOf((error as Error).cause ?? error);
    const what = size > 0 ? `broke off after ${byteSize(size)}` : "failed";
    throw new Failure(`The download of ${url} ${what}: ${reason}. Nothing was changed.`);
  } finally {
    clearTimeout(timer);
  }
}

export async function downloadText(url: string): Promise<string> {
  const pieces: Uint8Array<ArrayBuffer>[] = [];
  await receive(url, LARGEST_TEXT, (piece) => pieces.push(piece.slice()));
  return await new Blob(pieces).text();
}

/** Writes a new file, and gives its SHA-256. */
export async function downloadFile(url: string, path: string): Promise<string> {
  using file = Deno.openSync(path, { write: true, createNew: true, mode: 0o600 });
  const hash = nodeCrypto().createHash("sha256");
  await receive(url, LARGEST_FILE, (piece) => (hash.update(piece), writeAll(file, piece)));
  syncFile(file);
  return hash.digest("hex");
}
