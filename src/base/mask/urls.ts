// Credentials within addresses. Parameters such as `access_token` are named values.
import { endOf, scan, scanIfHas, type Span, tailOf } from "./scan.ts";
import { isPlaceholder, looksGenerated } from "./values.ts";

const SLASH = "\\\\{0,4}/";
/** `scheme://user:password@`, a token in place of the user, and Go's `user:password@tcp(`. */
const USER_INFO = new RegExp(
  `:${SLASH}${SLASH}([^\\s:/"'\\\\]{0,128})(?::([^\\s/"'\\\\]{0,256}))?(?=@[\\w[])`,
  "g",
);
const GO_ADDRESS = /@tcp\((?<=\w:([^\s:"'`]{1,128})@tcp\()/g;
const SIGNATURE = /[?&;](?:sig|(?:X-Amz-|X-Goog-)?[Ss]ignature|key|code|jwt|sid|appid)=([\w%+/=.~-]{16}[\w%+/=.~-]*)/g;

/** Whoever has the last part of these addresses can post there. */
const WEBHOOK = new RegExp(
  `\\.(?:${
    [
      "slack\\.com/(?:services|workflows|triggers)/(?:[A-Z0-9]{5,20}/){1,3}(?=\\w{16})",
      "com/api/(?:v\\d{1,2}/)?webhooks/\\d{15,22}/",
      "office\\.com/webhookb2/[\\w@-]{36,80}/IncomingWebhook/",
      "zapier\\.com/hooks/catch/\\d{1,12}/",
    ].join("|").replaceAll("/", SLASH)
  })(\\w[\\w/-]{4,200})`,
  "g",
);
const TELEGRAM = /:(?<=\d{8}:)(AA[\w-]{30,64})/g;

export function urlSecrets(text: string): Span[] {
  return [
    ...scanIfHas(["@"], text, USER_INFO, userInfo),
    ...scanIfHas(["@"], text, GO_ADDRESS, ({ index, 1: value }) => {
      return isPlaceholder(value) ? undefined : { kind: "password", start: index - value.length, end: index };
    }),
    ...scan(text, SIGNATURE, (match) => looksGenerated(match[1]) ? tailOf(match, match[1], "secret") : undefined),
    ...scanIfHas(
      ["hook"],
      text,
      WEBHOOK,
      (match) => isPlaceholder(match[1]) ? undefined : tailOf(match, match[1], "webhook"),
    ),
    ...scanIfHas([":AA"], text, TELEGRAM, (match) => tailOf(match, match[1], "Telegram token")),
  ];
}

function userInfo(match: RegExpExecArray): Span | undefined {
  const [, user, password] = match;
  if (password && password !== "x-oauth-basic") {
    // Its place says that even a very short one is a password.
    return isPlaceholder(password.padEnd(4, password.at(-1))) ? undefined : tailOf(match, password, "password");
  }
  if (user.length < 20 || !looksGenerated(user)) return undefined;
  const end = endOf(match) - (password === undefined ? 0 : password.length + 1);
  return { kind: "secret", start: end - user.length, end };
}
