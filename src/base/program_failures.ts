// The sentences about another program that has failed.
import { excerpt } from "./text.ts";

const LONGEST_QUOTE = 600;

/** What ssh, rsync, git, shells and agents print, and what it means. The first that fits counts. */
const CAUSES: [RegExp, string][] = [
  [/Could not resolve hostname/, "its name is not known"],
  [/Host key for .* has changed/, "its host key has changed"],
  [/Host key verification failed/, "its host key has not been accepted yet"],
  [/Permission denied \(|Too many authentication failures/, "the login was refused"],
  [/account is currently not available/, "that account has no shell"],
  [/Connection refused/, "the connection was refused"],
  [/Connection timed out|Operation timed out|No route to host|Network is unreachable/, "there is no answer"],
  [/Connection (reset|closed)|connection unexpectedly closed|Broken pipe/, "the connection was cut"],
  [/No space left on device|quota exceeded/, "a disk is full"],
  [/Read-only file system/, "a disk is read-only"],
  [/Permission denied|Operation not permitted/, "a permission is missing"],
  [/cannot lock ref .* exists; cannot create/, "that name clashes with another branch's"],
  [/\(429\)|\b(usage|rate) limit/i, "a usage limit was reached"],
  [/\bplease (log ?in|sign in|run \/login)|\bnot (logged|signed) in|\b(invalid|missing) API key/i, "it needs a login"],
];

/** The part of such sentences that is not aht's. The window keeps it under Details. */
export const QUOTED_OUTPUT = / ?The message was: “.*”/g;

/** What has failed, why if the end of the program's output tells, and that end. All on one line. */
export function failedWith(what: string, output: string): string {
  const end = endOf(output);
  const cause = CAUSES.find(([sign]) => sign.test(end))?.[1];
  return withOutput(`${what}${cause ? `: ${cause}` : ""}.`, output);
}

/** A sentence, and then the last lines of a program's output or screen. */
export function withOutput(sentence: string, output: string): string {
  const end = endOf(output);
  return end ? `${sentence} The message was: “${end}”` : sentence;
}

function endOf(output: string): string {
  const last = output.split("\n").filter((line) => /[\p{L}\d]/u.test(line)).slice(-8).map((line) => line.trim());
  return excerpt(last.join(" / ").slice(-LONGEST_QUOTE).toWellFormed(), LONGEST_QUOTE);
}
