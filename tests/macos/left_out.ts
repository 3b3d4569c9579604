// What `deno task test:macos` does not run, and why. This module is loaded before each of its test files.
import { leaveOut } from "../support/leave_out.ts";

/** By the start of the path. */
export const FILES: Record<string, string> = {};

/** By a part of the title. They are reported as ignored, as are the tests that say themselves that they need Linux. */
export const TESTS: Record<string, string> = {};

if (Deno.env.has("AHT_TEST_FS_EVENTS")) leaveOut(Object.keys(TESTS));
