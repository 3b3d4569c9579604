import type { Intent } from "../../contract/agent.ts";

/** omp takes the same arguments, but for the flag that resumes. */
export function commandLine(program: string, resumeFlag: string, intent: Intent): string[] {
  return [
    program,
    ...intent.session ? [resumeFlag, intent.session] : [],
    ...intent.do === "headless" ? ["-p"] : [],
    // Even after `--`, a word that starts with @ names a file to attach.
    ...intent.prompt ? ["--", intent.prompt.replace(/^@/, " @")] : [],
  ];
}
