import { outsideAnySession } from "../../projects/agent_environment.ts";
import { Failure } from "../../base/errors.ts";
import { definedVariables, findProgram } from "../../base/programs.ts";
import type { Environment } from "../../base/typed_path.ts";

/** Leaves Ctrl-C to a child that has the terminal. Otherwise aht would end, and the shell would read along with it. */
export function leaveInterrupts(): Disposable {
  const ignore = () => {};
  Deno.addSignalListener("SIGINT", ignore);
  return { [Symbol.dispose]: () => Deno.removeSignalListener("SIGINT", ignore) };
}

/** Gives the terminal to an agent until it ends, and gives its exit code. */
export async function runAgent([name, ...args]: readonly string[], cwd: string, env: Environment): Promise<number> {
  const program = findProgram(name, env);
  if (!program) throw new Failure(`${name} is not on the PATH, so it cannot be started.`);
  using _interrupts = leaveInterrupts();
  const variables = definedVariables({ ...outsideAnySession(env), PWD: cwd });
  return (await new Deno.Command(program, { args, cwd, env: variables, clearEnv: true }).spawn().status).code;
}
