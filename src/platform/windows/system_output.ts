/** What one of the system's own listing tools prints. Its exit code says little: finding nothing counts as failure. */
export function systemOutput(program: string, ...args: string[]): string {
  return new TextDecoder().decode(
    new Deno.Command(program, { args, stdin: "null", stderr: "null" }).outputSync().stdout,
  );
}
