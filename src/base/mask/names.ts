// What the name of a variable, a field, an option or a header says about its value.

/** `chosen`: a person may have picked it, so it can be any word. `key`: just as often the key of a map or a cache. */
export type Meaning = "password" | "chosen" | "token" | "key";

/** A pattern for the words of which each telling name has one. */
export const TELLING_WORD = "pass|pw|secret|token|key|auth|credential|salt|psk";

const WORD = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g;
const PASSWORD =
  /(?:passwor[dt]|passwd|passphrase|passcode|^(?:db|ssh|store|key|require|root|admin|user)?(?:pass|pwd)|^psk)$/;
const TOKEN =
  /(?:token|^credentials?|^(?:master)?auth|^authorization|^salt|(?:api|access|secret|private|auth|app)key)$/;
const KIND_OF_KEY =
  /^(?:api|access|secret|private|account|client|signing|encryption|master|licen[sc]e|app|auth|subscription|shared|admin|service|role|deploy|hmac|aes|jwt|functions|consumer)$/;
/** After the telling word, these say that the value is about the credential. */
const ABOUT =
  /^(?:files?|path|dir|ur[il]|name|ids?|ttl|type|kind|count|limit|len|length|size|header|env|expir\w*|endpoint|label|field|prompt|error|message|regexp?|pattern|policy|mode|method|format|prefix|version|arn|ref|stdin|command|cmd|sock|host|domain|provider|user|username|encryption|enabled|required|algorithm|source|store|rate|through|timeout|lifetime|scope|class|address)$/;
/** In camel case, where names are mostly code, only these may follow it. */
const VARIANT = /^(?:value|data|base|old|new|prod|production|dev|test|staging|live|string|hex|plain|confirmation)$/;
const NOT_A_PASSWORD =
  /^(?:old|first|second|next|last|render|per|by|one|two|single|multi|low|high|proxy|fastcgi|uwsgi)$/;
const NOT_A_TOKEN =
  /^(?:page|next|continuation|cancellation|sync|socket|idempotency|public|publishable|pub|pad|eos|bos|unk)$/;

/** Undefined for a name that does not suggest a credential. */
export function meaningOf(name: string): Meaning | undefined {
  // Before other words, `PW` is Playwright.
  if (/(?:^|[_.-])(?:pw|PW)$/.test(name)) return "password";
  const words = name.match(WORD)?.map((word) => word.toLowerCase()) ?? [];
  const isSeparated = /[_-][^_.-]*$/.test(name);
  for (let at = words.length - 1; at >= Math.max(0, words.length - 3); at--) {
    const meaning = meaningOfWord(words[at], words[at - 1] ?? "", name);
    if (meaning) return meaning;
    if (ABOUT.test(words[at]) || !(isSeparated || VARIANT.test(words[at]))) return undefined;
  }
}

function meaningOfWord(word: string, before: string, name: string): Meaning | undefined {
  // The shell's working folder, and the result of a test.
  if (name === "PWD" || name === "PASS" || name === "Pass") return "token";
  if (PASSWORD.test(word)) return word.length <= 4 && NOT_A_PASSWORD.test(before) ? undefined : "password";
  if (word.endsWith("secret") || (word === "key" && before === "secret")) return "chosen";
  if (NOT_A_TOKEN.test(before)) return undefined;
  if (TOKEN.test(word)) return "token";
  if (word === "key") return KIND_OF_KEY.test(before) ? "token" : "key";
}
