import type { Intent } from "../../contract/agent.ts";

/** Qwen Code takes the same flags. With `=`, a prompt that starts with a dash stays a prompt. */
export function commandLine(program: string, intent: Intent): string[] {
  return [
    program,
    ...intent.session ? ["--resume", intent.session] : [],
    ...intent.prompt ? [`${intent.do === "headless" ? "--prompt" : "--prompt-interactive"}=${intent.prompt}`] : [],
  ];
}
