import { definedVariables, findProgram } from "../../base/programs.ts";
import { leaveInterrupts } from "./foreground.ts";
import type { Terminal } from "./terminal.ts";

const PIECE = 1 << 16;

/** Writes long text as it comes: through `$PAGER` or less where a person is at the terminal. */
export async function page(terminal: Terminal, texts: AsyncIterable<string>): Promise<void> {
  const { env } = terminal, typed = (env.PAGER ?? "less").trim();
  const [name = "", ...args] = typed.match(/"[^"]*"|'[^']*'|\S+/g)?.map((word) => word.replace(/^["']|["']$/g, "")) ??
    [];
  const program = terminal.isInteractive && (/[\\/]/.test(name) ? name : name && findProgram(name, env));
  if (!program) {
    for await (const piece of joined(texts)) terminal.out(piece);
    return;
  }
  using _interrupts = leaveInterrupts();
  // As git does: keep colours, and leave at once if all fits on the screen.
  const options = { args, env: definedVariables({ LESS: "FRX", ...env }), clearEnv: true };
  const pager = new Deno.Command(program, { ...options, stdin: "piped" }).spawn(), input = pager.stdin.getWriter();
  try {
    for await (const piece of joined(texts)) await input.write(new TextEncoder().encode(piece));
  } catch (error) {
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  } finally {
    await Promise.allSettled([input.close(), pager.status]);
  }
}

async function* joined(texts: AsyncIterable<string>): AsyncGenerator<string> {
  let piece = "";
  for await (const text of texts) {
    if ((piece += text).length < PIECE) continue;
    yield piece;
    piece = "";
  }
  yield piece;
}
