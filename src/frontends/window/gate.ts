const secret = (): string => crypto.getRandomValues(new Uint8Array(24)).toHex();

const COOKIE = "aht_window";

export function refusal(status: number, text: string): Response {
  return new Response(`${text}\n`, { status });
}

/** Lets in only the browsers that the user has opened. */
export class Gate {
  /** Browsers send a cookie to every port of its host, so it is tied to a path that no other server can know. */
  readonly base = `/${secret().slice(0, 16)}/`;
  private readonly cookie = `${COOKIE}=${secret()}`;
  private readonly invitations = new Map<string, string>();

  constructor(private readonly host: string) {}

  /** An address that works once, and leads to a place in the app. */
  invite(place: string): string {
    const code = secret();
    this.invitations.set(code, place);
    return `http://${this.host}/?code=${code}`;
  }

  /** The answer to a request that goes no further, or undefined for one that may. */
  check({ headers, method }: Request, url: URL): Response | undefined {
    const origin = headers.get("origin"), own = `http://${this.host}`;
    const foreign = headers.get("host") !== this.host || (origin !== own && (origin !== null || method !== "GET")) ||
      !["none", "same-origin", null].includes(headers.get("sec-fetch-site"));
    if (foreign) return refusal(403, "This request does not come from aht's window.");

    const code = url.searchParams.get("code") ?? "", place = this.invitations.get(code);
    if (place !== undefined) {
      this.invitations.delete(code);
      const cookie = `${this.cookie}; Path=${this.base}; HttpOnly; SameSite=Strict`;
      return new Response(null, { status: 303, headers: { location: this.base + place, "set-cookie": cookie } });
    }
    // A set compares by hash first, so the time that it takes tells nothing of the secret.
    if (new Set(headers.get("cookie")?.split(/; */)).has(this.cookie)) return;
    return refusal(401, "An address of aht's window works only once. Run aht window again.");
  }
}
