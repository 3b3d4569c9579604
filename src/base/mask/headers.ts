// Bearer tokens and cookies. Headers such as `X-Api-Key` are named values.
import { endOf, QUOTE, scan, scanIfHas, type Span, tailOf } from "./scan.ts";
import { isPlaceholder, looksGenerated, looksRandom } from "./values.ts";

const BEARER = /earer(?<=[Bb]earer) {1,8}([\w.~+/=-]{16}[\w.~+/=-]*)/g;
/** A header, curl's option or `document.cookie`, with its list of `name=value`. */
const COOKIES = new RegExp(
  `(?:ookie|OOKIE)[sS]?(?:${QUOTE})?(?: ?[:=] ?| )\\[?(?:${QUOTE})?([\\w.-]{1,80}=[^\\n"'\`\\\\]{1,8000})`,
  "g",
);
const COOKIE = /(?:^|; ?)([\w.-]{1,80})=([^\s;,]+)/g;
/** The cookies of common web frameworks, also without their header. */
const SESSION_COOKIE = /=(?<=(?:JSESSIONID|PHPSESSID|connect\.sid|[a-z]_session)=)([\w%+/.-]{16,4000}=*)/g;
const ATTRIBUTE = /^(?:path|domain|expires|max-age|samesite)$/i;
const LOGIN = /sess|sid$|auth|token|jwt|login|remember|csrf|xsrf/i;

export function headerSecrets(text: string): Span[] {
  return [
    ...scan(text, BEARER, (match) => looksRandom(match[1]) ? tailOf(match, match[1], "bearer token") : undefined),
    ...scan(
      text,
      SESSION_COOKIE,
      (match) => looksGenerated(match[1]) ? tailOf(match, match[1], "cookie") : undefined,
    ),
    ...scanIfHas(["kie", "KIE"], text, COOKIES, (match) => cookiesIn(match[1], endOf(match) - match[1].length)),
  ];
}

function cookiesIn(list: string, offset: number): Span[] {
  const spans = scan(list, COOKIE, (match) => {
    const [, name, value] = match;
    if (ATTRIBUTE.test(name) || isPlaceholder(value)) return undefined;
    const isSecret = LOGIN.test(name) ? value.length >= 8 : looksGenerated(value);
    return isSecret ? tailOf(match, value, "cookie") : undefined;
  });
  return spans.map(({ kind, start, end }) => ({ kind, start: start + offset, end: end + offset }));
}
