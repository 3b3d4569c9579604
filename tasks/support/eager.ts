// Deno caches the bytecode that V8 makes when it loads a module, and V8 then compiles only the functions that stand in
// parentheses. Each of the others is compiled anew in every run that calls it.
import { type Node, parse } from "acorn";
import { full } from "acorn-walk";

const treeOf = (module: string) => parse(module, { ecmaVersion: "latest", sourceType: "module" });

/** The same module with its functions in parentheses, apart from methods, which cannot be. */
export function compiledAtOnce(module: string): string {
  const functions = new Set<Node>();
  // Inner nodes are visited first.
  full(treeOf(module), (node) => {
    if (node.type === "FunctionExpression" || node.type === "ArrowFunctionExpression") functions.add(node);
    const isMethod = node.type === "Property" ? node.method || node.kind !== "init" : node.type === "MethodDefinition";
    if (isMethod) functions.delete((node as Node & { value: Node }).value);
  });
  const marks = [...functions].flatMap(({ start, end }) => [{ at: start, mark: "(" }, { at: end, mark: ")" }])
    .sort((a, b) => a.at - b.at);
  const marked = marks.map(({ at, mark }, i) => module.slice(marks[i - 1]?.at ?? 0, at) + mark).join("") +
    module.slice(marks.at(-1)?.at ?? 0);

  // A declaration becomes a variable, which has to come first to be there as early.
  let hoisted = "", rest = "", done = 0;
  for (const node of treeOf(marked).body) {
    if (node.type !== "FunctionDeclaration") continue;
    const source = marked.slice(node.start, node.id.start) + marked.slice(node.id.end, node.end);
    hoisted += `var ${node.id.name} = (${source});\n`;
    rest += marked.slice(done, node.start);
    done = node.end;
  }
  return hoisted + rest + marked.slice(done);
}
