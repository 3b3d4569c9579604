import { simple } from "acorn-walk";
import { type Edit, edited, treeOf } from "./syntax.ts";

/** Deno reads all chunks that an `import()` names before it runs any, unless the name is computed. */
export function withComputedImports(module: string): string {
  const edits: Edit[] = [];
  simple(treeOf(module), {
    ImportExpression({ source }) {
      if (source.type !== "Literal" || !`${source.value}`.startsWith(".")) return;
      edits.push({ start: source.start, end: source.end, text: `[${source.raw}][0]` });
    },
  });
  return edited(module, edits);
}

/** The bundler's shared chunk, which all others import, loads `node:module` for the few libraries that use `require`. */
export function withLazyRequire(module: string): string {
  const edits = treeOf(module).body.flatMap((node): Edit[] => {
    if (node.type !== "ImportDeclaration" || node.source.value !== "node:module" || node.specifiers.length !== 1) {
      return [];
    }
    const [specifier] = node.specifiers;
    const imported = specifier.type === "ImportSpecifier" && "name" in specifier.imported && specifier.imported.name;
    if (imported !== "createRequire") return [];
    const lazy = '(from) => (name) => process.getBuiltinModule("node:module").createRequire(from)(name)';
    return [{ start: node.start, end: node.end, text: `var ${specifier.local.name} = ${lazy};` }];
  });
  return edited(module, edits);
}
