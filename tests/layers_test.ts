import assert from "node:assert/strict";
import { posix } from "node:path";
import { AGENTS } from "../src/agents/mod.ts";
import { filesBelow } from "../src/base/files.ts";
import { CHECKOUT } from "./support/home.ts";

const LAYERS = [["base"], ["platform"], ["plan"], ["agents"], ["projects"], ["features"], [
  "commands",
  "frontends",
  "daemon",
], ["main.ts"]];
const layerOf = (file) => LAYERS.findIndex((names) => names.includes(file.split("/")[0]));
const featureOf = (file) => file.match(/^features\/([^/]+)/)?.[1];

const sources = filesBelow(`${CHECKOUT}/src`).filter((file) => /\.tsx?$/.test(file)).map((file) => {
  const text = Deno.readTextFileSync(`${CHECKOUT}/src/${file}`);
  const imports = [...text.matchAll(/(?:from |import\()"(\.[^"]+\.tsx?)"/g)].map(([, path]) =>
    posix.join(file, "..", path)
  );
  return { file, text, imports };
});
const filesWith = (pattern, where = () => true) =>
  sources.filter(({ file, text }) => where(file) && pattern.test(text)).map(({ file }) => file);

Deno.test("imports point down only", () => {
  assert.deepEqual(sources.filter(({ file }) => layerOf(file) < 0), []);
  const upward = sources.flatMap(({ file, imports }) =>
    imports.filter((other) => layerOf(other) > layerOf(file)).map((other) => [file, other])
  );
  assert.deepEqual(upward, []);
});

Deno.test("features form no cycle, and none imports the overview", () => {
  const uses = (feature) =>
    new Set(
      sources.filter(({ file }) => featureOf(file) === feature).flatMap(({ imports }) => imports.map(featureOf)).filter(
        (other) => other && other !== feature,
      ),
    );
  for (const feature of new Set(sources.map(({ file }) => featureOf(file)).filter(Boolean))) {
    const reached = uses(feature);
    for (const other of reached) for (const next of uses(other)) reached.add(next);
    assert.ok(!reached.has(feature) && !reached.has("overview"), `${feature} reaches ${[...reached]}`);
  }
});

Deno.test("only the platform layer knows the system, and only an agent's folder its name", () => {
  assert.deepEqual(filesWith(/Deno\.build\.os|Deno\.dlopen/, (file) => !file.startsWith("platform/")), []);
  const named = new RegExp(`[=!]== "(${AGENTS.map(({ name }) => name).join("|")})"`);
  assert.deepEqual(filesWith(named, (file) => !file.startsWith("agents/")), []);
});

Deno.test("nothing below the front doors prints, exits or reads the environment", () => {
  assert.deepEqual(
    filesWith(/console\.|Deno\.(exit|env|stdout|cwd)\b/, (file) => layerOf(file) <= layerOf("features")),
    [],
  );
});

Deno.test("the built-in modules that are slow to load are never imported", () => {
  assert.deepEqual(filesWith(/^import (?!type).* from "node:(fs|crypto|zlib|process|os|child_process)"/m), []);
});
