import assert from "node:assert/strict";
import { compiledAtOnce } from "../../tasks/support/eager.ts";

Deno.test("a bundle's chunk does the same with its functions in parentheses", async () => {
  const chunk = `
    const early = twice(2), text = \`
function quoted() {
}
\`;
    function twice(n) { return 2 * n; }
    async function* count(n) { yield n; if (n > 0) yield* count(n - 1); }
    class Box { static make = () => new Box(); get size() { return 3; } }
    const object = { method() { return 4; }, get five() { return 5; }, add: (a) => (b) => a + b };
    const result = [early, text, twice.name, await Array.fromAsync(count(1)), Box.make().size, object.method(),
      object.five, object.add(2)(4)];
    export { result, twice };`;
  const load = (text) => import(`data:text/javascript,${encodeURIComponent(text)}`);
  assert.match(compiledAtOnce(chunk), /^var twice = \(function \(n\)/);
  assert.deepEqual((await load(compiledAtOnce(chunk))).result, (await load(chunk)).result);
});
