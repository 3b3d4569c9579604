import { isSecure } from "../../base/addresses.ts";
import { BadInput, Failure, messageOf } from "../../base/errors.ts";
import { asCount, asText, type Foreign, parseObject } from "../../base/json.ts";
import { sleep } from "../../base/locks.ts";
import { mask } from "../../base/mask.ts";
import { excerpt } from "../../base/text.ts";

const BATCH_TIMEOUT_MS = 45_000;
const TIMEOUT_MS = 15_000;
const LONGEST_ERROR = 2000;
const CONFLICTS = ["baseline-required", "baseline-conflict", "cursor-gap", "cursor-conflict"];
const KEY_REFUSED = [401, 403];
const TEMPORARY = [...KEY_REFUSED, 408, 409, 425, 429];

export interface Login {
  apiUrl: string;
  apiKey: string;
}

/** What is to become of a batch that was sent. */
export type Verdict =
  | { is: "delivered" }
  | { is: "conflict"; error: string; expectedEpoch: number }
  | { is: "retry"; error: string; keyRefused: boolean }
  | { is: "refused"; error: string };

interface Answer {
  ok: boolean;
  /** 0 when there was no answer. */
  status: number;
  body: Foreign;
  /** For a person, if it is not `ok`. */
  error: string;
}

/** The origin of an address that the user gave with a flag. Throws BadInput unless a key is safe on the way there. */
export function originOf(typed: string, flag: string): string {
  const url = URL.parse(typed.trim());
  if (!url || !/^https?:$/.test(url.protocol)) throw new BadInput(`${flag} must be an address that starts https://.`);
  if (url.username || url.password) throw new BadInput(`${flag} must not hold a user name or a password.`);
  if (!isSecure(url)) {
    throw new BadInput(`${flag} must start https://. Plain HTTP is only for localhost, 127.0.0.1, [::1].`);
  }
  return url.origin;
}

async function request(
  { apiUrl, apiKey }: { apiUrl: string; apiKey?: string },
  path: string,
  init: RequestInit & { headers?: Record<string, string> },
  timeoutMs = TIMEOUT_MS,
): Promise<Answer> {
  const safe = (text: string) => excerpt(mask(apiKey ? text.replaceAll(apiKey, "[key]") : text), LONGEST_ERROR);
  try {
    const response = await fetch(apiUrl + path, {
      ...init,
      headers: { ...init.headers, ...apiKey && { Authorization: `Bearer ${apiKey}` } },
      // History goes only to the address that the user has named.
      redirect: "manual",
      signal: AbortSignal.timeout(timeoutMs),
    });
    const { ok, status } = response;
    const body = parseObject(await response.text());
    const said = [asText(body?.error?.code), asText(body?.error?.message)].filter(Boolean).join(": ");
    return { ok, status, body, error: safe(`HTTP ${status} ${said}`) };
  } catch (error) {
    const cause = messageOf((error as Error).cause ?? error).replace(/^.*client error \(\w+\): /, "");
    return { ok: false, status: 0, body: undefined, error: safe(`no answer: ${cause}`) };
  }
}

export async function sendBatch(login: Login, id: string, gzipped: Uint8Array, timeoutMs = BATCH_TIMEOUT_MS) {
  const headers = { "Content-Type": "application/vnd.habitat.batch+gzip", "Idempotency-Key": id };
  const init = { method: "POST", headers, body: gzipped as BodyInit };
  return verdictOf(await request(login, "/v1/ingest/batches", init, timeoutMs));
}

function verdictOf({ ok, status, body, error }: Answer): Verdict {
  if (ok) return { is: "delivered" };
  if (CONFLICTS.includes(body?.error?.code)) {
    return { is: "conflict", error, expectedEpoch: Math.floor(asCount(body.error.expectedEpoch)) };
  }
  return status === 0 || status >= 500 || TEMPORARY.includes(status)
    ? { is: "retry", error, keyRefused: KEY_REFUSED.includes(status) }
    : { is: "refused", error };
}

/** The workspace that a key belongs to, and whose key it is. Throws Failure. */
export async function identify(login: Login): Promise<{ id: string; slug: string; name: string; principal: string }> {
  const { ok, status, body, error } = await request(login, "/v1/me", {});
  if (KEY_REFUSED.includes(status)) throw new Failure(`${login.apiUrl} does not accept the key (${error}).`);
  if (!ok) throw new Failure(`The login at ${login.apiUrl} failed: ${error}`);
  const { workspace, principal } = body?.data ?? {};
  const id = asText(workspace?.id);
  const slug = asText(workspace?.slug) || id;
  if (!id) throw new Failure(`${login.apiUrl} named no workspace. Is it the address of the API, and not of the app?`);
  return { id, slug, name: asText(workspace.name) || slug, principal: asText(principal?.name) };
}

/** Gets a key by having the user approve a code in the browser. Throws Failure if that is denied or takes too long. */
export async function keyFromBrowser(
  { apiUrl, appUrl, deviceName }: { apiUrl: string; appUrl: string; deviceName: string },
  show: (address: string, code: string) => unknown,
): Promise<string> {
  const post = (path: string, json: object) =>
    request({ apiUrl }, path, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(json),
    });
  const failure = ({ ok, error }: Answer) =>
    new Failure(`The login at ${apiUrl} failed: ${ok ? "its answer lacks the code or the key" : error}`);
  const begun = await post("/v1/cli/login", { deviceName });
  const { deviceCode, userCode, expiresIn, interval } = begun.body?.data ?? {};
  if (!begun.ok || !asText(deviceCode) || !asText(userCode)) throw failure(begun);
  await show(`${appUrl}/cli/authorize?code=${encodeURIComponent(userCode)}`, userCode);
  for (const end = performance.now() + (asCount(expiresIn) || 600) * 1000; performance.now() < end;) {
    await sleep((asCount(interval) || 2) * 1000);
    const answer = await post("/v1/cli/login/token", { deviceCode });
    const data = answer.body?.data;
    if (answer.ok && asText(data?.apiKey)) return data.apiKey;
    const verdict = verdictOf(answer);
    if (data?.status !== "pending" && (verdict.is !== "retry" || verdict.keyRefused)) throw failure(answer);
  }
  throw new Failure("The code was not approved in time. Run aht team login again.");
}
