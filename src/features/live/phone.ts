import { isSecure } from "../../base/addresses.ts";
import { attempt, BadInput, Failure, messageOf } from "../../base/errors.ts";
import { sendMessage } from "../../platform/notices.ts";
import type { Context } from "../../projects/context.ts";

const TOPIC = /^[\w-]{1,64}$/;
const TIMEOUT_MS = 10_000;

/** Where an `ntfy:` address posts to. Whoever knows a topic can read it, so no error repeats it. Throws BadInput. */
export function ntfyUrl(address: string): URL {
  const url = URL.parse(TOPIC.test(address) ? `https://ntfy.sh/${address}` : address.replace(/\/$/, ""));
  if (!url || !/^https?:$/.test(url.protocol) || !TOPIC.test(url.pathname.split("/").at(-1)!)) {
    throw new BadInput(
      "notify_phone must be ntfy:TOPIC or ntfy:https://HOST/TOPIC. A topic has letters, digits, _ and -.",
    );
  }
  if (isSecure(url)) return url;
  throw new BadInput("notify_phone must use https, unless the server is on this machine.");
}

/** Reads the value of `notify_phone`. Throws BadInput. */
export function parsePhoneAddress(address: string): { ntfy: URL } | { imessage: string } {
  const [, kind, rest] = /^(ntfy|imessage):\s*(.+)$/i.exec(address) ?? [];
  if (!kind) throw new BadInput("notify_phone must be ntfy:TOPIC, ntfy:https://HOST/TOPIC or imessage:ID.");
  return kind.toLowerCase() === "imessage" ? { imessage: rest } : { ntfy: ntfyUrl(rest) };
}

/** Sends a message to the address in `notify_phone`. Throws Failure. */
export async function sendToPhone(
  context: Context,
  address: string,
  { heading, text }: { heading: string; text: string },
): Promise<void> {
  const target = parsePhoneAddress(address);
  if ("imessage" in target) return await sendMessage(context, target.imessage, `${heading}\n${text}`.trim());

  const url = target.ntfy;
  const base64 = (text: string) => new TextEncoder().encode(text).toBase64();
  const headers = new Headers({ title: /^[ -~]*$/.test(heading) ? heading : `=?UTF-8?B?${base64(heading)}?=` });
  if (url.username || url.password) {
    const login = `${url.username}:${url.password}`;
    headers.set("authorization", `Basic ${base64(attempt(() => decodeURIComponent(login)) ?? login)}`);
    url.username = url.password = "";
  }
  const request = { method: "POST", headers, body: text || heading, signal: AbortSignal.timeout(TIMEOUT_MS) };
  const response = await fetch(url, { ...request, redirect: "manual" }).catch((error) => {
    const reason = messageOf(error.cause ?? error).replaceAll(url.href, url.origin);
    throw new Failure(`${url.host} cannot be reached: ${reason}`);
  });
  await response.body?.cancel();
  if (!response.ok) throw new Failure(`${url.host} answered ${response.status} ${response.statusText}.`);
}
