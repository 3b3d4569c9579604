import { localMinute, localTime } from "../../base/time.ts";

/** `resets at 14:00`, with the date unless that is today. `until` is in seconds. */
export function resetWords(until: number, now: number): string {
  const [day, time] = localMinute(until * 1000).split(" ");
  const verb = until * 1000 > now ? "resets" : "was reset";
  return localTime(now).startsWith(day) ? `${verb} at ${time}` : `${verb} on ${day} at ${time}`;
}
