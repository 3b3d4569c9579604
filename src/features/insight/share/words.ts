// Which private words can be replaced wherever they stand. Replacing an ordinary word spoils the page, and the gaps
// tell a reader which word it was.
import { looksGenerated, looksRandom } from "../../../base/mask/values.ts";

/** Logins that are also everyday words, in programming or as names. */
const ORDINARY = new Set(
  (`agent alpine analyst android apache apple azure backup build builder cloud code coder codespace data debian demo
  deploy deployer developer docker example fedora github gitlab guest jenkins laptop linux local localhost main master
  mysql nginx nobody node office operator oracle owner postgres prod production python redis runner sandbox server
  service staging student support system test tester testing ubuntu username vagrant vscode windows work worker
  workspace bill chase chip dash drew frank grace grant hope hunter jack jade mark mason miles page rich rose ruby
  rust swift will`).split(/\s+/),
);

/** No word of any language: `jsmith7`, `k.tanaka`, `Ada Byron`, but not `test1` or `ec2-user`. */
export function isDistinctive(name: string): boolean {
  const parts = name.toLowerCase().split(/[\d ._-]+/);
  const isGeneric = (part: string) => ORDINARY.has(part) || /^(?:user|dev|app|ec|www|my|new|ci|.?)$/.test(part);
  return parts.length > 1 && !parts.every(isGeneric);
}

/** Whether the user's own login or git name is unlikely to stand for anything else. */
export function isOwnWord(name: string): boolean {
  const stem = name.toLowerCase().replace(/\d+$/, "");
  return stem.length > 3 && !ORDINARY.has(stem);
}

/** Finds one of the `names`, which is a pattern, where it can only be an account. */
export function accountPattern(names: string): RegExp {
  const name = `(?:${names})`;
  const places = [
    `(?<=^|[\\s"'([=/]|\\\\n)${name}@[A-Za-z\\d][\\w.-]*(?<!@(?:latest|next|v?\\d+(?:\\.\\d+){0,2}))(?![\\w.-])`,
    // The owner and the group in a long listing.
    `(?<=[-r][-w][-xtT][@+.]? {1,8}\\d{1,6} {1,8})${name}(?: {1,16}${name})?(?= )`,
    `(?<=(?:[ug]id|groups)=\\d{1,10}\\(|\\b(?:USER|USERNAME|LOGNAME|SUDO_USER)=|sudo -u |chown (?:-R )?|\\s~)` +
    `${name}(?::${name})?(?![\\w-])`,
    `(?<=whoami\\r?\\n)${name}(?![\\w-])`,
  ];
  return new RegExp(places.join("|"), "g");
}

/** Whether a password can be masked where it is repeated, without the page showing what it is. */
export function isSafeToRepeat(secret: string, texts: readonly string[]): boolean {
  if (looksGenerated(secret)) return true;
  const isUnusual = looksRandom(secret) || secret.length >= 14 || /[A-Za-z].*[!#$%&*?^]/.test(secret);
  return isUnusual && !texts.some((text) => text.includes(secret) && usesAsName(text, secret));
}

/** As a folder, a host, an image, an account or a database. */
function usesAsName(text: string, secret: string): boolean {
  const word = RegExp.escape(secret);
  const before = `[/@]|(?:user(?:name)?|db|database|host|image|name)["']? ?[:=] ?["']?`;
  return new RegExp(`(?:${before})${word}(?![\\w-])|(?<![\\w-])${word}/`, "i").test(text);
}
