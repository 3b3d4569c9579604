import assert from "node:assert/strict";
import { localMinute, localTime, parsePeriod } from "../../src/base/time.ts";

// A Wednesday.
const NOW = new Date(2027, 0, 6, 15, 30).getTime();

Deno.test("dates are read as people type them", () => {
  const cases = {
    "today": "2027-01-06 2027-01-07",
    " Yesterday ": "2027-01-05 2027-01-06",
    "week": "2026-12-30 2026-12-31",
    "7d": "2026-12-30 2026-12-31",
    "2 weeks ago": "2026-12-23 2026-12-24",
    "past month": "2026-12-07 2026-12-08",
    "last 2 weeks": "2026-12-23 2026-12-24",
    "last month": "2026-12-01 2027-01-01",
    "last-week": "2026-12-28 2027-01-04",
    "last year": "2026-01-01 2027-01-01",
    "3h": "2027-01-06T12:30:00 2027-01-06T12:30:00",
    "this week": "2027-01-04 2027-01-07",
    "this month": "2027-01-01 2027-01-07",
    "fri": "2027-01-01 2027-01-02",
    "last wednesday": "2026-12-30 2026-12-31",
    "2027-01-02": "2027-01-02 2027-01-03",
    "2027/1/2": "2027-01-02 2027-01-03",
    "20270102": "2027-01-02 2027-01-03",
    "2027-01-02 09:15": "2027-01-02T09:15:00 2027-01-02T09:15:00",
    "2026-12": "2026-12-01 2027-01-01",
    "2026": "2026-01-01 2027-01-01",
    "24.12.2026": "2026-12-24 2026-12-25",
    "12/24": "2026-12-24 2026-12-25",
    "Jan 2nd, 2027": "2027-01-02 2027-01-03",
    "2 dec": "2026-12-02 2026-12-03",
    "march 2026": "2026-03-01 2026-04-01",
  };
  for (const [typed, expected] of Object.entries(cases)) {
    const { start, end } = parsePeriod(typed, NOW);
    assert.equal([start, end].map((ms) => localTime(ms).replace("T00:00:00", "")).join(" "), expected, typed);
  }
});

Deno.test("an ambiguous or impossible date says why", () => {
  assert.throws(() => parsePeriod("01/02/2027", NOW), /month or the day first. Write 2027-01-02 or 2027-02-01/);
  assert.throws(() => parsePeriod("3m", NOW), /minutes or months/);
  for (
    const typed of ["", "soon", "7", "2027-02-30", "2027-02-30T10:00", "2027-13-01", "31/31/2027", "999999999999d"]
  ) {
    assert.throws(() => parsePeriod(typed, NOW), /is not a date/, typed);
  }
});

Deno.test("a time is shown to the minute, in local time", () => {
  assert.equal(localMinute(NOW + 59_000), "2027-01-06 15:30");
});
